import { checkUrl, type Egress } from '@toolyard/egress';
import { fromNow, Leases, type LeaseWorker, startLeaseWorker } from '@toolyard/postgres';
import type { Host } from '@toolyard/service-host';
import { Counter } from 'prom-client';
import { Webhook } from 'standardwebhooks';
import { fairShare } from '../fair-share.ts';
import type { Parts } from '../parts.ts';

export interface DeliveryRow {
  id: string;
  webhook_id: string;
  event_id: string;
  event_type: string;
  status: 'pending' | 'delivered' | 'failed';
  attempts: number;
  last_error: string | null;
  created_at: Date;
  due_at: Date | null;
}

interface Letter {
  url: string;
  secret: string;
  allowed_hosts: string[];
  tenant_ref: string | null;
  data_json: string;
  created_at: Date;
}

const concurrency = 256;
const inFlightPerWebhook = 4;
const firstRetryMs = 5000;
const maxRetryMs = 6 * 3_600_000;
const giveUpAfterMs = 3 * 86_400_000;
const drainMs = 2000;

const retryDelayMs = (attempts: number) =>
  Math.min(firstRetryMs * 3 ** Math.min(attempts - 1, 20), maxRetryMs) * (0.9 + Math.random() * 0.2);

export function startWebhookDelivery(
  { db, log, keyring, settings }: Parts,
  egress: Egress,
  host: Host,
): LeaseWorker {
  const attempts = new Counter({
    name: 'toolyard_webhook_attempts_total',
    help: 'Attempts to deliver a webhook, by the status in which they left the delivery.',
    labelNames: ['status'],
    registers: [host.metrics],
  });

  /** Answers with what went wrong, if anything did. */
  async function send({ webhook_id, event_id, event_type: type }: DeliveryRow, letter: Letter) {
    const envelope = JSON.stringify({ type, timestamp: letter.created_at, tenant_ref: letter.tenant_ref });
    // The data is spliced in unparsed, so a 64-bit id in it keeps its digits.
    const body = `${envelope.slice(0, -1)},"data":${letter.data_json}}`;
    const now = new Date();
    const headers = {
      'content-type': 'application/json',
      'webhook-id': event_id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(keyring.open('webhooks', webhook_id, letter.secret)).sign(
        event_id,
        now,
        body,
      ),
    };
    try {
      const url = checkUrl(letter.url, letter.allowed_hosts, 'webhook');
      const { status } = await egress.post(url, {
        headers,
        body,
        timeoutMs: settings.TOOLYARD_WEBHOOK_TIMEOUT_MS,
      });
      return status >= 200 && status < 300 ? undefined : `The receiver answered HTTP ${status}.`;
    } catch (error) {
      const { message, syscall, code } = error as NodeJS.ErrnoException;
      // A system error's message holds the address, which would map the operator's network for a partner.
      return syscall || !message ? `The connection failed (${code}).` : message;
    }
  }

  const leases = host.own(new Leases<DeliveryRow>(db, { table: 'registry.deliveries', log }), (held) =>
    held.stop(),
  );
  const worker = startLeaseWorker(leases, {
    concurrency,
    pollMs: 500,
    where: fairShare(leases.table, 'webhook', inFlightPerWebhook),
    set: { attempts: db.raw('attempts + 1') },
    async run(delivery, lease) {
      const { rows } = await db.raw<{ rows: Letter[] }>(
        `select url, secret, allowed_hosts, tenant_ref, data_json, events.created_at
         from registry.webhooks join registry.partners on partners.id = webhooks.partner_id, registry.events
         where webhooks.id = ? and events.id = ?`,
        [delivery.webhook_id, delivery.event_id],
      );
      // The webhook was deleted or the event erased, and the delivery with it.
      if (!rows[0]) return;
      const lost = new Promise<void>((resolve) => lease.signal.addEventListener('abort', () => resolve()));
      const last_error = await Promise.race([send(delivery, rows[0]), lost]);
      if (lease.signal.aborted) return;

      const expired = Date.now() - delivery.created_at.getTime() > giveUpAfterMs;
      const status = last_error === undefined ? 'delivered' : expired ? 'failed' : 'pending';
      const due_at = status === 'pending' ? fromNow(db, retryDelayMs(delivery.attempts)) : null;
      attempts.inc({ status });
      await lease.release(db, { status, due_at, ...(last_error !== undefined && { last_error }) });
    },
  });
  return host.own(worker, () => worker.stop(drainMs));
}
