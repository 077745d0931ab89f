import { createOutboxTable } from '@toolyard/outbox';
import type { Migration } from '@toolyard/postgres';

export const reports: Migration = {
  name: '002_reports',
  async up(db) {
    await createOutboxTable(db, 'executor');
    await db.raw(`
      -- Calls that have ended and are not yet in the stats and the usage. With no index, a row costs next to nothing.
      create table executor.uncounted_calls (
        partner_id uuid not null,
        tenant_id uuid not null,
        created_at timestamptz not null,
        duration_ms integer,
        tenant_ref text collate "C" not null,
        status text not null
      );

      create table executor.hourly_stats (
        partner_id uuid,
        hour timestamptz,
        latency_bucket integer,
        calls bigint not null,
        failures bigint not null,
        unknown bigint not null,
        primary key (partner_id, hour, latency_bucket)
      );
    `);
  },
  down: (db) => db.raw('drop table executor.outbox, executor.uncounted_calls, executor.hourly_stats'),
};
