import type { Knex } from 'knex';
import { onTestFinished } from 'vitest';
import { addLeaseColumns, Leases, newId } from '../src/index.ts';
import { log } from './fixtures.ts';

export async function createJobsTable(db: Knex) {
  await db.schema.createTable('jobs', (table) => {
    table.uuid('id').primary();
    table.text('note');
    table.integer('attempts').defaultTo(0);
    addLeaseColumns(table, db);
  });
}

export async function addJobs(db: Knex, count: number) {
  const ids = Array.from({ length: count }, newId);
  await db('jobs').insert(ids.map((id) => ({ id, due_at: db.fn.now() })));
  return ids;
}

/** Stands for one process that works on the jobs. */
export function leaseJobs(db: Knex, leaseMs?: number) {
  const leases = new Leases<{ id: string; attempts: number }>(db, { table: 'public.jobs', log, leaseMs });
  onTestFinished(() => leases.stop());
  return leases;
}
