import type { Knex } from 'knex';
import { Gauge, type Registry } from 'prom-client';

// Each describes the whole database, so every replica reports the same value.
const gauges = [
  {
    name: 'toolyard_webhook_deliveries_pending',
    help: 'Deliveries that wait for their first attempt or for a retry.',
    sql: 'select count(*) as value from registry.deliveries where due_at is not null',
  },
  {
    name: 'toolyard_tool_servers_unhealthy',
    help: 'Tool servers that are unauthorized or unreachable.',
    sql: `select count(*) as value from registry.tool_servers where status <> 'healthy'`,
  },
  {
    name: 'toolyard_refresh_lag_seconds',
    help: 'How long the most overdue background refresh has been due.',
    sql: 'select greatest(0, extract(epoch from now() - min(due_at)))::float8 as value from registry.tool_servers',
  },
  {
    name: 'toolyard_job_lines_pending',
    help: 'Merchants that running imports and fleet refreshes have yet to reach.',
    sql: 'select coalesce(sum(total - succeeded - failed), 0) as value from registry.jobs where due_at is not null',
  },
  {
    name: 'toolyard_erasure_lag_seconds',
    help: 'The age of the oldest erasure that some service has not finished.',
    sql: `select greatest(0, extract(epoch from now() - min(created_at)))::float8 as value
          from registry.erasures where pending_followers <> '{}'`,
  },
];
const queryTimeoutMs = 2000;

export function registerGauges(db: Knex, metrics: Registry): void {
  for (const { name, help, sql } of gauges) {
    const gauge: Gauge = new Gauge({
      name,
      help,
      registers: [metrics],
      // The other metrics matter most when the database is down, so its failure must not fail the scrape.
      collect: () =>
        db
          .raw<{ rows: [{ value: number }] }>(sql)
          .timeout(queryTimeoutMs)
          .then(
            ({ rows }) => gauge.set(rows[0].value),
            () => gauge.set(Number.NaN),
          ),
    });
  }
}
