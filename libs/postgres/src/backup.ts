import { existsSync } from 'node:fs';
import type { Knex } from 'knex';
import type pg from 'pg';
import { endOfDump, partSeparator } from './embedded/dump-format.ts';
import { checkVersion } from './embedded/folder.ts';
import { lockFolder } from './embedded/folder-lock.ts';
import { runTask } from './embedded/thread.ts';
import { longTransaction } from './server-connection.ts';

/** The whole embedded database as SQL that PostgreSQL 15 and later can run. The folder must not be in use. */
export async function dumpEmbedded(directory: string): Promise<string> {
  if (!existsSync(directory)) throw new Error(`There is no embedded database in ${directory}.`);
  const unlock = await lockFolder(directory);
  try {
    await checkVersion(directory);
    return await runTask({ task: 'dump', directory });
  } finally {
    await unlock();
  }
}

/** Loads a dump into an empty database, all or nothing. */
export async function restoreDump(db: Knex, sql: string): Promise<void> {
  if (!sql.trimEnd().endsWith(endOfDump))
    throw new Error('This is not a whole Toolyard dump: its last line is missing.');
  if (sql.endsWith('\r\n'))
    throw new Error(
      "This dump's line endings were converted, which changes the text that it holds. Use the original.",
    );
  await longTransaction(db, async (trx) => {
    const table = await trx('pg_catalog.pg_tables')
      .whereNotIn('schemaname', ['pg_catalog', 'information_schema'])
      .first<{ schemaname: string; tablename: string } | undefined>('schemaname', 'tablename');
    if (table) {
      throw new Error(
        `A restore needs an empty database, and this one has ${table.schemaname}.${table.tablename}.`,
      );
    }
    // Straight to the driver: knex would take each question mark in the data for a placeholder.
    const connection: pg.Client = await trx.client.acquireConnection();
    for (const part of sql.split(partSeparator)) await connection.query(part);
    // A dump changes session settings, and this connection goes back to the pool.
    await trx.raw('reset all');
  });
}
