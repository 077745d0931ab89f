import type { HourlyStats, Report } from '@toolyard/contracts';
import { addToOutbox } from '@toolyard/outbox';
import type { Knex } from 'knex';

/** Counts the rows of `ended` in the statement that ends them, so a crash neither loses a call nor counts it twice. */
export const countCalls = `insert into executor.uncounted_calls
  select partner_id, tenant_id, created_at, duration_ms, tenant_ref, status from ended`;

const maxCallsPerRollUp = 20_000;
// Bucket n holds the durations from growth^n - 1 up to growth^(n+1) - 1 milliseconds.
const growth = 1.2;
const notTimed = -1;

interface UsageRow {
  partner_id: string;
  tenant_id: string;
  tenant_ref: string;
  created_at: Date;
  calls: number;
}

/** Moves ended calls into the hourly stats and reports them as usage. */
export function rollUp(db: Knex): Promise<{ reports: number; more: boolean }> {
  return db.transaction(async (trx) => {
    // The order of the upsert keeps replicas from deadlocking.
    const { rows } = await trx.raw<{ rows: UsageRow[] }>(
      `with taken as (
         delete from executor.uncounted_calls
         where ctid = any(array(select ctid from executor.uncounted_calls limit ? for update skip locked))
         returning *, date_bin('1 hour', created_at, 'epoch') as hour
       ), summed as (
         insert into executor.hourly_stats as stats
         select partner_id, hour, coalesce(floor(ln(duration_ms + 1) / ln(${growth}::float8)), ${notTimed}), count(*),
           count(*) filter (where status = 'failed'), count(*) filter (where status = 'unknown')
         from taken group by 1, 2, 3 order by 1, 2, 3
         on conflict (partner_id, hour, latency_bucket) do update set calls = stats.calls + excluded.calls,
           failures = stats.failures + excluded.failures, unknown = stats.unknown + excluded.unknown
       )
       select partner_id, tenant_id, tenant_ref, max(created_at) as created_at, count(*) as calls
       from taken group by 1, 2, 3, hour`,
      [maxCallsPerRollUp],
    );
    const reports = rows.map(({ calls, ...about }): Report => ({
      ...about,
      usage: { calls, turns: 0, input_tokens: 0, output_tokens: 0 },
    }));
    if (reports.length > 0) await addToOutbox(trx, 'executor', reports);
    const taken = rows.reduce((sum, { calls }) => sum + calls, 0);
    return { reports: reports.length, more: taken === maxCallsPerRollUp };
  });
}

interface HourRow extends Pick<HourlyStats, 'hour' | 'calls' | 'failures' | 'unknown'> {
  /** Buckets and their counts, fastest first. */
  histogram: [number, number][] | null;
}

/** The hours that overlap the range. */
export async function readStats(db: Knex, partnerId: string, from: Date, to: Date): Promise<HourlyStats[]> {
  const { rows } = await db.raw<{ rows: HourRow[] }>(
    `select hour, sum(calls)::bigint as calls, sum(failures)::bigint as failures, sum(unknown)::bigint as unknown,
       json_agg(array[latency_bucket, calls] order by latency_bucket)
         filter (where latency_bucket <> ${notTimed}) as histogram
     from executor.hourly_stats
     where partner_id = ? and hour > ?::timestamptz - interval '1 hour' and hour <= ?
     group by hour order by hour`,
    [partnerId, from, to],
  );
  return rows.map(({ histogram, ...counts }) => ({
    ...counts,
    latency_p50_ms: quantile(histogram ?? [], 0.5),
    latency_p95_ms: quantile(histogram ?? [], 0.95),
  }));
}

function quantile(histogram: [number, number][], fraction: number): number {
  let rank = fraction * histogram.reduce((sum, [, calls]) => sum + calls, 0);
  for (const [bucket, calls] of histogram) {
    if (rank <= calls) return Math.round((growth ** (bucket + rank / calls) - 1) * 10) / 10;
    rank -= calls;
  }
  return 0;
}
