import type { Knex } from 'knex';
import type { Logger } from 'pino';
import type { CatalogStore } from './catalogs/catalog-store.ts';
import type { TenantCatalogs } from './catalogs/tenant-catalogs.ts';
import type { ChangeLog } from './change-log.ts';
import type { Settings } from './config.ts';
import type { Keyring } from './secrets/keyring.ts';
import type { Discoverer } from './servers/discoverer.ts';
import type { ServerWriter } from './servers/server-writer.ts';

/** What the registry's handlers and background work share. */
export interface Parts {
  db: Knex;
  log: Logger;
  settings: Settings;
  keyring: Keyring;
  changes: ChangeLog;
  catalogs: CatalogStore;
  tenantCatalogs: TenantCatalogs;
  discoverer: Discoverer;
  servers: ServerWriter;
}
