import type { Report, ReportBatch } from '@toolyard/contracts';
import { isId, rowSet } from '@toolyard/postgres';
import { invalidRequest } from '@toolyard/service-error';
import type { Knex } from 'knex';
import { storable } from '../requests.ts';
import { addAuditEntries } from './audit.ts';
import { addEvents } from './events.ts';
import { originColumns } from './origin.ts';

type DatedReport = Report & { created_at: Date };

// One report that PostgreSQL refused would block its sender's outbox for good, so odd ones are mended or dropped.
async function unseenReports(trx: Knex.Transaction, batches: ReportBatch[]): Promise<DatedReport[]> {
  const { rows } = await trx.raw<{ rows: { id: string }[] }>(
    'insert into registry.report_batches (id) select unnest(?::uuid[]) order by 1 on conflict do nothing returning id',
    [batches.map(({ id }) => id)],
  );
  const unseen = new Set(rows.map(({ id }) => id));
  return batches
    .flatMap(({ id, reports }) => (unseen.delete(id) ? reports : []))
    .filter(({ partner_id, tenant_id }) => isId(partner_id) && (tenant_id === undefined || isId(tenant_id)))
    .map((report) => ({
      ...report,
      user_id: report.user_id && storable(report.user_id),
      created_at: report.created_at ?? new Date(),
    }));
}

/** A report can sit in an outbox while its tenant is deleted or its user erased, and must not bring them back. */
async function withoutErased(trx: Knex.Transaction, reports: DatedReport[]): Promise<DatedReport[]> {
  const { rows } = await trx.raw<{ rows: { index: number; ref: string | null; erased: boolean }[] }>(
    `select index, tenants.ref, exists (
       select from registry.erasures
       where tenant_id = batch.tenant_id and user_id = batch.user_id and created_at >= batch.created_at
     ) as erased
     from ? left join registry.tenants on tenants.id = batch.tenant_id and tenants.partner_id = batch.partner_id
     where batch.tenant_id is null or tenants.id is not null order by index`,
    [
      rowSet(
        trx,
        { ...originColumns, index: 'integer' },
        reports.map((report, index) => ({
          ...report,
          created_at: report.started_at ?? report.created_at,
          index,
        })),
      ),
    ],
  );
  return rows.map(({ index, ref, erased }) => {
    const { user_id, event, audit, ...report } = reports[index]!;
    const personal = erased
      ? { audit: audit && { ...audit, detail_json: undefined } }
      : { user_id, event, audit };
    return { ...report, ...personal, tenant_ref: ref ?? report.tenant_ref };
  });
}

async function addUsage(trx: Knex.Transaction, reports: DatedReport[]) {
  const amounts = reports.flatMap(({ usage, ...origin }) =>
    usage && origin.tenant_id ? { ...origin, ...usage } : [],
  );
  if (amounts.length === 0) return;
  const counts = {
    turns: 'bigint',
    calls: 'bigint',
    input_tokens: 'bigint',
    output_tokens: 'bigint',
  } as const;
  await trx.raw(
    `insert into registry.usage (partner_id, day, tenant_id, tenant_ref, turns, calls, input_tokens, output_tokens)
     select partner_id, (created_at at time zone 'UTC')::date, tenant_id, tenant_ref,
       sum(turns), sum(calls), sum(input_tokens), sum(output_tokens)
     from ? group by 1, 2, 3, 4 order by 1, 2, 3
     on conflict (partner_id, day, tenant_id) do update set
       turns = usage.turns + excluded.turns,
       calls = usage.calls + excluded.calls,
       input_tokens = usage.input_tokens + excluded.input_tokens,
       output_tokens = usage.output_tokens + excluded.output_tokens`,
    [rowSet(trx, { ...originColumns, ...counts }, amounts)],
  );
}

/** Stores each batch once. Answers whether any held an event. */
export async function recordReports(db: Knex, batches: ReportBatch[]): Promise<boolean> {
  if (!batches.every(({ id }) => isId(id))) throw invalidRequest('batches.id', 'must be a UUID');
  return db.transaction(async (trx) => {
    const unseen = await unseenReports(trx, batches);
    if (unseen.length === 0) return false;
    const reports = await withoutErased(trx, unseen);
    await addUsage(trx, reports);
    await addAuditEntries(
      trx,
      reports.flatMap(({ audit, ...origin }) =>
        audit ? { ...origin, ...audit, target: storable(audit.target) } : [],
      ),
    );
    const events = reports.flatMap(({ event, ...origin }) => (event ? { ...origin, ...event } : []));
    await addEvents(trx, events);
    return events.length > 0;
  });
}
