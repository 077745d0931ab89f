// Carries events, usage and audit entries from the transaction that caused them to the registry.
import { ActivityServiceDefinition, type Report, ReportBatch } from '@toolyard/contracts';
import { newId, repeat } from '@toolyard/postgres';
import type { Host } from '@toolyard/service-host';
import type { Knex } from 'knex';

interface OutboxRow {
  id: string;
  /** An encoded ReportBatch. */
  batch: Buffer;
}

const relayEveryMs = 500;
const relayTimeoutMs = 30_000;
const maxRowsPerRelay = 500;
const maxBytesPerRelay = 8 * 1024 * 1024;

export async function createOutboxTable(db: Knex, schema: string): Promise<void> {
  await db.raw('create table ??.outbox (id uuid primary key, batch bytea not null)', [schema]);
}

/** The insert that makes the reports known. Await it in a transaction, or make it a part of a larger statement. */
export function addToOutbox(db: Knex, schema: string, reports: Report[]): Knex.QueryBuilder {
  return db<OutboxRow>(`${schema}.outbox`).insert(outboxRow(reports));
}

/** For a statement that inserts the row itself, such as only when its own update matched. */
export function outboxRow(reports: Report[]): OutboxRow {
  const id = newId();
  const created_at = new Date();
  const batch = ReportBatch.encode({ id, reports: reports.map((report) => ({ created_at, ...report })) });
  return { id, batch: Buffer.from(batch.finish()) };
}

/** Replicas may relay the same row, and a crash may relay one again: the registry ignores what it has seen. */
export function relayOutbox(host: Host, schema: string): void {
  const { db, log } = host;
  const registry = host.client(ActivityServiceDefinition);
  const table = `${schema}.outbox`;
  const relay = repeat({ name: 'outbox relay', everyMs: relayEveryMs, log }, async (signal) => {
    const { rows } = await db.raw<{ rows: OutboxRow[] }>(
      `select id, batch from (
         select id, batch, sum(length(batch)) over (order by id) - length(batch) as bytes_before
         from (select id, batch from ?? order by id limit ?) as oldest
       ) as sized where bytes_before < ? order by id`,
      [table, maxRowsPerRelay, maxBytesPerRelay],
    );
    if (rows.length === 0) return;
    const batches = rows.map(({ batch }) => ReportBatch.decode(batch));
    await registry.recordReports({ batches }, { signal, deadline: Date.now() + relayTimeoutMs });
    await db.raw('delete from ?? where id = any(?)', [table, rows.map(({ id }) => id)]);
    if (rows.length === maxRowsPerRelay) relay.wake();
  });
  host.own(relay, () => relay.stop());
}
