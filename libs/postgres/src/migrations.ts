import type { Knex } from 'knex';
import { longTransaction } from './server-connection.ts';

export interface Migration {
  name: string;
  up(db: Knex): Promise<void>;
  down(db: Knex): Promise<void>;
}

const tableName = 'knex_migrations';

/** Applies what is missing, in the order given, all or nothing. Creates `schema` and keeps its records there. */
export async function migrate(db: Knex, schema: string, migrations: readonly Migration[]): Promise<void> {
  if ((await findPending(db, schema, migrations)).length === 0) return;
  const migrationSource: Knex.MigrationSource<Migration> = {
    getMigrations: async () => [...migrations],
    getMigrationName: (migration) => migration.name,
    getMigration: async (migration) => migration,
  };
  await longTransaction(db, async (trx) => {
    // knex's own lock does not cover making its tables. This one ends with the transaction, so a kill leaves none.
    await trx.raw('select pg_advisory_xact_lock(hashtext(?))', [`toolyard.migrate.${schema}`]);
    await trx.raw('create schema if not exists ??', [schema]);
    await trx.migrate.latest({ schemaName: schema, tableName, migrationSource });
  });
}

/** Refuses a database that is behind or ahead of `migrations`. Changes nothing. */
export async function assertMigrated(
  db: Knex,
  schema: string,
  migrations: readonly Migration[],
): Promise<void> {
  const pending = await findPending(db, schema, migrations);
  if (pending.length > 0) {
    throw new Error(
      `The database schema "${schema}" is behind this program (missing: ${pending.join(', ')}). Run \`toolyard migrate\`.`,
    );
  }
}

async function findPending(db: Knex, schema: string, migrations: readonly Migration[]): Promise<string[]> {
  const started = await db.schema
    .withSchema(schema)
    .hasTable(tableName)
    .catch((cause: NodeJS.ErrnoException) => {
      throw new Error(`Cannot use the database (DATABASE_URL): ${cause.message || cause.code}`, { cause });
    });
  const applied: string[] = started ? await db(tableName).withSchema(schema).pluck('name') : [];
  const known = migrations.map((migration) => migration.name);
  const unknown = applied.filter((name) => !known.includes(name));
  if (unknown.length > 0) {
    throw new Error(
      `The database schema "${schema}" is newer than this program (unknown migrations: ${unknown.join(', ')}). Upgrade Toolyard.`,
    );
  }
  return known.filter((name) => !applied.includes(name));
}
