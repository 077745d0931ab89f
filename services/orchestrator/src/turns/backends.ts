import type {
  CatalogServiceDefinition,
  ExecutorServiceDefinition,
  TurnCallServiceDefinition,
} from '@toolyard/contracts';
import type { TenantDirectory } from '@toolyard/registry-cache';
import type { Client } from '@toolyard/rpc';
import type { Host } from '@toolyard/service-host';
import type { Settings } from '../config.ts';
import type { Metrics } from '../metrics.ts';
import type { Model } from '../model/model.ts';
import type { Sessions } from '../sessions.ts';
import type { Drafts } from '../store/drafts.ts';
import type { Memory } from '../store/memory.ts';
import type { Progress } from '../store/progress.ts';
import type { Configurations } from '../tools/configurations.ts';
import type { Board } from './board.ts';

/** What every turn in this process works with. */
export interface Backends {
  host: Host;
  settings: Settings;
  metrics: Metrics;
  model: Model;
  tenants: TenantDirectory;
  catalog: Client<typeof CatalogServiceDefinition>;
  executor: Client<typeof ExecutorServiceDefinition>;
  turnCalls: Client<typeof TurnCallServiceDefinition>;
  sessions: Sessions;
  configurations: Configurations;
  memory: Memory;
  progress: Progress;
  drafts: Drafts;
  board: Board;
}
