import {
  type AuditEntry,
  type DailyUsage,
  type Delivery,
  DeliveryStatus,
  type Event,
  type Webhook,
} from '@toolyard/contracts';
import { anyObject } from './schemas.ts';
import { choice, count, id, json, nullable, resource, text, texts, time } from './shape.ts';
import { tenantRef } from './tenants.ts';

export const eventTypes = [
  'invocation.unknown',
  'invocation.awaiting_approval',
  'turn.completed',
  'turn.failed',
  'task.completed',
  'tool_server.unhealthy',
  'tool_server.recovered',
  'catalog.changed',
  'booking.created',
] as const;
export type EventType = (typeof eventTypes)[number];

const eventType = text('What happened.', 'invocation.unknown');

export const EventResource = resource<Event>(
  { title: 'Event', description: 'Something that happened, as a webhook also delivers it.' },
  {
    id: id("The event's id."),
    type: eventType,
    timestamp: time('When it happened.'),
    tenant_ref: nullable(tenantRef),
    data_json: json(anyObject('The object concerned.')),
  },
);

export const WebhookResource = resource<Webhook>(
  { title: 'Webhook', description: 'A URL that events are sent to.' },
  {
    id: id("The webhook's id."),
    url: text('Where events go.', 'https://mcp.example.com/hooks/toolyard'),
    events: texts('The types that it gets. Empty means all.', ['invocation.unknown']),
    created_at: time('When it was made.'),
  },
);

export const NewWebhookResource = resource<Webhook & { secret: string }>(
  { title: 'NewWebhook', description: 'A webhook with its secret.' },
  { ...WebhookResource.fields, secret: text('Signs deliveries per Standard Webhooks. Shown this once.') },
);

export const DeliveryResource = resource<Delivery>(
  { title: 'Delivery', description: 'One event on its way to one webhook.' },
  {
    id: id("The delivery's id."),
    event_id: id("The event's id."),
    event_type: eventType,
    status: choice(DeliveryStatus, 'A delivery is `pending` for as long as it is retried.'),
    attempts: count('How often it was tried.', 1),
    last_error: nullable(text('What the receiver did on the last attempt that failed.')),
    next_attempt_at: nullable(time('When it is tried next.')),
    created_at: time('When it was queued.'),
  },
);

export const DailyUsageResource = resource<DailyUsage>(
  { title: 'DailyUsage', description: 'What one tenant used in one UTC day.' },
  {
    tenant_ref: tenantRef,
    day: text('As `YYYY-MM-DD`.', '2027-03-01'),
    turns: count('Turns and tasks.', 40),
    calls: count('Tool calls.', 95),
    input_tokens: count('Tokens sent to the model.', 61_000),
    output_tokens: count('Tokens written by the model.', 4200),
  },
);

export const AuditEntryResource = resource<AuditEntry>(
  { title: 'AuditEntry', description: 'Which key changed, approved or resolved what.' },
  {
    id: id("The entry's id."),
    actor: id("A key's id, `admin`, or `internal` for a gRPC caller that named nobody."),
    action: text('What was done.', 'invocation.approved'),
    target: id('The id or name of what was acted on.'),
    tenant_ref: nullable(tenantRef),
    detail_json: nullable(json(anyObject('What changed.'))),
    created_at: time('When it was done.'),
  },
);
