import type { CallAnswer } from '@toolyard/mcp-client';
import type { Lease } from '@toolyard/postgres';
import type { Failure } from './retry-table.ts';
import type { Route } from './routes.ts';
import type { InvocationRow } from './store/invocation-row.ts';
import type { ToolHost } from './upstream/tool-server.ts';

/** One process's go at an invocation. The runner brings `row` up to date as it works. */
export interface Run {
  row: InvocationRow;
  route: Route;
  /** The host on which it holds a slot, while it does. */
  slot?: ToolHost | undefined;
  /** Absent for a plain read, which has no receipt. */
  lease?: Lease | undefined;
  leasedAt?: number;
  /** Only a plain read ends with its caller. */
  signal?: AbortSignal | undefined;
  /** The first attempt that may have run and gave no answer. */
  doubt?: Failure | undefined;
}

export interface Answer extends Partial<Pick<CallAnswer, 'staleCatalog' | 'outputRefused'>> {
  kind: 'answered';
  result: object;
  isError: boolean;
  /** The receipt was committed with the effect. */
  stored?: boolean;
}

export type Attempt = Answer | Failure;
