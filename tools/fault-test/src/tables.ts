// Shows that no table grows for ever: time is moved past every retention period, and little may be left.
import { setTimeout as sleep } from 'node:timers/promises';
import { openDatabase } from '@toolyard/postgres';
import type { TestDatabase } from '@toolyard/testing/database';
import type { Processes } from '@toolyard/testing/processes';
import type { Knex } from 'knex';
import { pino } from 'pino';
import type { Findings } from './findings.ts';

type Counts = Record<string, number>;

interface Standing {
  merchants: number;
  /** Writes in doubt are kept until they are settled. */
  unknown: number;
}

const pastRetention = `interval '500 days'`;
const timeToSweepMs = 20_000;

/** The most rows that a run may leave in the tables that work only passes through. */
const backlogs: Counts = {
  'executor.outbox': 100,
  'executor.uncounted_calls': 500,
  'orchestrator.outbox': 100,
  // Six minutes of changes and two of user tokens, with room to spare.
  'registry.changes': 1000,
  'registry.keys': 250,
};

/** Every other table must end empty. */
const keptForGood = ({ merchants, unknown }: Standing): Counts => ({
  'executor.invocations': unknown,
  'orchestrator.daily_tokens': merchants,
  'registry.catalogs': merchants,
  'registry.keys': 1,
  'registry.partners': 1,
  'registry.policies': 2,
  'registry.tenants': merchants,
  'registry.tool_servers': merchants,
});

export function judgeTables(atEnd: Counts, afterRetention: Counts, standing: Standing): Findings {
  const kept = keptForGood(standing);
  const violations: string[] = [];
  const rows: Record<string, Counts> = {};
  for (const [table, left] of Object.entries(afterRetention)) {
    const held = atEnd[table]!;
    if (held > (backlogs[table] ?? Infinity)) violations.push(`${table} had a backlog of ${held} rows.`);
    if (left > (kept[table] ?? 0)) violations.push(`${table} keeps ${left} rows past retention.`);
    if (held + left > 0) rows[table] = { 'rows at the end': held, 'past retention': left };
  }
  return { violations, figures: {}, tables: [rows] };
}

/** The embedded database admits one process, so the platform is stopped for each look. */
export async function checkTables(
  processes: Processes,
  database: TestDatabase,
  standing: Standing,
): Promise<Findings> {
  async function whileStopped(work: (db: Knex) => Promise<Counts>) {
    await processes.kill('SIGTERM');
    const opened = await openDatabase(database.location, pino({ level: 'silent' }));
    return work(opened.db).finally(() => opened.close());
  }

  const atEnd = await whileStopped(async (db) => {
    await backdate(db);
    return countRows(db);
  });
  await processes.start();
  await sleep(timeToSweepMs);
  return judgeTables(atEnd, await whileStopped(countRows), standing);
}

function listColumns(db: Knex): Knex.QueryBuilder {
  return db('information_schema.columns')
    .select(db.raw(`table_schema || '.' || table_name as "table"`))
    .whereNotIn('table_schema', ['pg_catalog', 'information_schema'])
    .whereNot('table_name', 'like', 'knex%');
}

async function countRows(db: Knex): Promise<Counts> {
  const counts: Counts = {};
  for (const { table } of (await listColumns(db).distinct().orderBy('table')) as { table: string }[])
    counts[table] = Number((await db(table).count().first())!.count);
  return counts;
}

async function backdate(db: Knex) {
  const times = (await listColumns(db)
    .select('column_name as column')
    .whereIn('data_type', ['date', 'timestamp with time zone'])
    // That would start work, which leaves new rows.
    .whereNot('column_name', 'due_at')) as { table: string; column: string }[];
  for (const time of times) await db.raw(`update :table: set :column: = :column: - ${pastRetention}`, time);
}
