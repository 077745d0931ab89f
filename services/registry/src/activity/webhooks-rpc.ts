import { randomBytes } from 'node:crypto';
import type { ActivityServiceDefinition, Webhook } from '@toolyard/contracts';
import { checkUrl, type Egress } from '@toolyard/egress';
import { newId, readPage } from '@toolyard/postgres';
import { eventTypes } from '@toolyard/resources';
import type { Handlers } from '@toolyard/rpc';
import { ServiceError } from '@toolyard/service-error';
import { z } from 'zod';
import { getPartner } from '../partners/partner-store.ts';
import type { Parts } from '../parts.ts';
import { asId, notFound, parseRequest, url } from '../requests.ts';
import { audit } from './audit.ts';
import type { DeliveryRow } from './deliver-webhooks.ts';

type WebhookHandlers = Pick<
  Handlers<typeof ActivityServiceDefinition>,
  'createWebhook' | 'listWebhooks' | 'deleteWebhook' | 'listDeliveries'
>;

const createRequest = z.object({
  url,
  events: z
    .array(z.enum(eventTypes, `must be one of ${eventTypes.join(', ')}`))
    .transform((types) => [...new Set(types)]),
});
const shownColumns = ['id', 'url', 'events', 'created_at'];

export function webhooksRpc({ db, keyring, settings }: Parts, egress: Egress): WebhookHandlers {
  return {
    async createWebhook(request, context) {
      const fields = parseRequest(createRequest, request);
      const { id: partner_id, allowed_hosts } = await getPartner(db, request.partner_id);
      await egress.checkAddress(checkUrl(fields.url, allowed_hosts, 'webhook'));
      const id = newId();
      const secret = `whsec_${randomBytes(32).toString('base64')}`;
      const limit = settings.TOOLYARD_MAX_WEBHOOKS_PER_PARTNER;
      return db.transaction(async (trx) => {
        await trx('registry.partners').where({ id: partner_id }).forNoKeyUpdate().first('id');
        if ((await trx('registry.webhooks').where({ partner_id }).pluck('id')).length >= limit)
          throw new ServiceError(422, 'too_many_webhooks', `A partner may have at most ${limit} webhooks.`);
        const [webhook] = await trx('registry.webhooks')
          .insert({ id, partner_id, ...fields, secret: keyring.seal('webhooks', id, secret) })
          .returning<Webhook[]>(shownColumns);
        await audit(trx, context, { partner_id, action: 'webhook.created', target: id, detail: fields });
        return { webhook, secret };
      });
    },

    async listWebhooks(request) {
      const { id } = await getPartner(db, request.partner_id);
      const webhooks = db<Webhook>('registry.webhooks').where('partner_id', id).select(shownColumns);
      return readPage<Webhook>(webhooks, { by: 'id', direction: 'desc' }, request);
    },

    deleteWebhook: ({ partner_id, webhook_id }, context) =>
      db.transaction(async (trx) => {
        const deleted = await trx('registry.webhooks')
          .where({ partner_id: asId(partner_id), id: asId(webhook_id) })
          .delete();
        if (!deleted) throw notFound('webhook');
        await audit(trx, context, { partner_id, action: 'webhook.deleted', target: webhook_id });
        return {};
      }),

    async listDeliveries(request) {
      const webhook_id = asId(request.webhook_id);
      const owned = db('registry.webhooks').where({ partner_id: asId(request.partner_id), id: webhook_id });
      if (!(await owned.first('id'))) throw notFound('webhook');
      const deliveries = db<DeliveryRow>('registry.deliveries').where({ webhook_id });
      const page = await readPage(deliveries, { by: 'event_id', direction: 'desc' }, request);
      const data = page.data.map(
        ({ id, event_id, event_type, status, attempts, last_error, due_at, created_at }) => ({
          id,
          event_id,
          event_type,
          status,
          attempts,
          last_error: last_error ?? undefined,
          next_attempt_at: due_at ?? undefined,
          created_at,
        }),
      );
      return { ...page, data };
    },
  };
}
