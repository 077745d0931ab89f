import knex, { type Knex } from 'knex';
import pg from 'pg';
import type { Logger } from 'pino';
import { startEngine } from './embedded/engine.ts';
import { watchErrors } from './errors.ts';
import { serverConnection } from './server-connection.ts';

/** A PostgreSQL server, or the folder of the embedded database. */
export type DatabaseLocation = { url: string; maxConnections?: number } | { directory: string };

export interface Database {
  db: Knex;
  close(): Promise<void>;
}

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** A server is first contacted by the first query, so a process can start before its database does. */
export async function openDatabase(location: DatabaseLocation, log: Logger): Promise<Database> {
  if ('url' in location) {
    const db = createKnex(serverConnection(location.url), 4000, log, location.maxConnections);
    return { db, close: () => db.destroy() };
  }
  const engine = await startEngine(location.directory, log);
  // The wait is long enough to sit out an abandoned transaction or a reopening.
  const db = createKnex(
    { user: 'postgres', database: 'postgres', ssl: false, stream: engine.connect },
    20_000,
    log,
  );
  return { db, close: () => db.destroy().finally(engine.close) };
}

function createKnex(connection: pg.ClientConfig, acquireTimeoutMs: number, log: Logger, max = 10): Knex {
  const logAtDebug = (message: unknown): void => log.debug({ knex: message }, 'Database driver notice');
  const db = knex({
    client: 'pg',
    version: '15',
    connection: { ...connection, types } as Knex.PgConnectionConfig,
    pool: { min: 0, max, idleTimeoutMillis: 15_000, createRetryIntervalMillis: 50 },
    acquireConnectionTimeout: acquireTimeoutMs,
    compileSqlOnError: false,
    // What knex warns of also reaches a caller as an error, or is a dead connection being replaced.
    log: {
      debug: logAtDebug,
      warn: logAtDebug,
      error: logAtDebug,
      deprecate: logAtDebug,
      enableColors: false,
    },
  });
  watchErrors(db);
  return db;
}
