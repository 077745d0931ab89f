import type { ActivityServiceDefinition, AuditEntry, DailyUsage, Event } from '@toolyard/contracts';
import type { Egress } from '@toolyard/egress';
import { isId, type LeaseWorker, readPage } from '@toolyard/postgres';
import { eventTypes } from '@toolyard/resources';
import type { Handlers } from '@toolyard/rpc';
import { z } from 'zod';
import { getPartner } from '../partners/partner-store.ts';
import type { Parts } from '../parts.ts';
import { parseRequest } from '../requests.ts';
import { recordReports } from './record-reports.ts';
import { webhooksRpc } from './webhooks-rpc.ts';

const eventFilters = z.object({
  type: z.enum(eventTypes, `must be one of ${eventTypes.join(', ')}`).optional(),
  after: z.string().refine(isId, "must be an event's id").optional(),
});

const day = z
  .date()
  .refine(
    (date) => date.getUTCFullYear() >= 1 && date.getUTCFullYear() <= 9999,
    'must have a year of four digits',
  )
  .transform((date) => date.toISOString().slice(0, 10));
const period = z
  .object({ from: day.optional(), to: day.optional() })
  .refine(({ from, to }) => !from || !to || from <= to, { path: ['from'], error: 'must not be after to' });
const defaultUsageDays = 30;

export function activityRpc(
  parts: Parts,
  egress: Egress,
  deliveries: LeaseWorker,
): Handlers<typeof ActivityServiceDefinition> {
  const { db } = parts;
  return {
    ...webhooksRpc(parts, egress),

    async recordReports({ batches }) {
      if (await recordReports(db, batches)) deliveries.wake();
      return {};
    },

    async listEvents(request) {
      const { type, after } = parseRequest(eventFilters, request);
      const { id } = await getPartner(db, request.partner_id);
      const events = db('registry.events')
        .where('partner_id', id)
        .select('id', 'type', 'created_at as timestamp', 'tenant_ref', 'data_json');
      if (type) events.where({ type });
      if (after) events.where('id', '>', after);
      const page = await readPage<Event>(events, { by: 'id', direction: after ? 'asc' : 'desc' }, request);
      return {
        ...page,
        data: page.data.map((event) => ({ ...event, tenant_ref: event.tenant_ref ?? undefined })),
      };
    },

    async listUsage(request) {
      const { from, to } = parseRequest(period, request);
      const { id } = await getPartner(db, request.partner_id);
      const last = to ? db.raw('?::date', [to]) : db.raw(`(now() at time zone 'UTC')::date`);
      const first = from ? db.raw('?::date', [from]) : db.raw(`? - ${defaultUsageDays - 1}`, [last]);
      const usage = db('registry.usage')
        .where('partner_id', id)
        .whereRaw('day between ? and ?', [first, last])
        .select(
          'tenant_ref',
          db.raw(`to_char(day, 'YYYY-MM-DD') as day`),
          'turns',
          'calls',
          'input_tokens',
          'output_tokens',
        );
      return readPage<DailyUsage>(usage, { by: ['usage.day', 'tenant_id'], direction: 'desc' }, request);
    },

    async listAuditEntries(request) {
      const { id } = await getPartner(db, request.partner_id);
      const entries = db('registry.audit_entries')
        .where('partner_id', id)
        .select('id', 'actor', 'action', 'target', 'tenant_ref', 'detail_json', 'created_at');
      const page = await readPage<AuditEntry>(
        entries,
        { by: ['created_at', 'id'], direction: 'desc' },
        request,
      );
      const data = page.data.map((entry) => ({
        ...entry,
        tenant_ref: entry.tenant_ref ?? undefined,
        detail_json: entry.detail_json ?? undefined,
      }));
      return { ...page, data };
    },
  };
}
