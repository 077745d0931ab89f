import {
  AuditEntryResource,
  DailyUsageResource,
  DeliveryResource,
  EventResource,
  eventTypes,
  HourlyStatsResource,
  NewWebhookResource,
  page,
  WebhookResource,
} from '@toolyard/resources';
import { invalidRequest } from '@toolyard/service-error';
import { Type } from 'typebox';
import { partnerPath, route } from '../http/route.ts';
import { fields, optional, paging, text } from './fields.ts';

const eventType = Type.Enum(eventTypes, {
  type: 'string',
  title: 'EventType',
  description: 'What happened.',
});

const moment = (description: string) =>
  optional(
    Type.String({
      anyOf: [{ format: 'date' }, { format: 'date-time' }],
      description: `${description} A UTC date, or a date-time with an offset.`,
      examples: ['2027-03-01'],
    }),
  );

/** A bare date stands for its whole day, at either end. */
function readPeriod({ from, to }: { from?: string; to?: string }) {
  const read = (name: string, given: string | undefined, timeOfDay: string) => {
    if (given === undefined) return undefined;
    const date = new Date(given.includes(':') ? given : `${given}T${timeOfDay}Z`);
    if (Number.isNaN(date.getTime())) throw invalidRequest(name, 'is not a time');
    return date;
  };
  return { from: read('from', from, '00:00:00'), to: read('to', to, '23:59:59.999') };
}

export const activityRoutes = [
  route({
    name: 'createWebhook',
    method: 'POST',
    path: `${partnerPath}/webhooks/`,
    summary: 'Subscribe a URL to events',
    description:
      'Each event is sent at least once as `{type, timestamp, data}`, signed per Standard Webhooks.',
    body: fields({
      url: text('Where events go, on one of your allowed hosts.', 'https://mcp.example.com/hooks/toolyard'),
      events: optional(Type.Array(eventType, { description: 'The types to send. All by default.' })),
    }),
    statuses: { 201: 'The webhook with its secret, which is shown this once.' },
    returns: NewWebhookResource,
    async handle({ clients, scope, body, context }) {
      const { webhook, secret } = await clients.activity.createWebhook(
        { events: [], ...body, ...scope },
        context,
      );
      return { ...webhook!, secret };
    },
  }),
  route({
    name: 'listWebhooks',
    method: 'GET',
    path: `${partnerPath}/webhooks/`,
    summary: 'List webhooks',
    query: fields(paging),
    statuses: { 200: 'Webhooks, without their secrets.' },
    returns: page(WebhookResource),
    handle: ({ clients, scope, query, context }) =>
      clients.activity.listWebhooks({ ...query, ...scope }, context),
  }),
  route({
    name: 'deleteWebhook',
    method: 'DELETE',
    path: `${partnerPath}/webhooks/{id}/`,
    summary: 'Remove a webhook',
    statuses: { 204: 'It is gone, with what it had yet to deliver.' },
    handle: ({ clients, scope, params, context }) =>
      clients.activity.deleteWebhook({ ...scope, webhook_id: params.id }, context),
  }),
  route({
    name: 'listDeliveries',
    method: 'GET',
    path: `${partnerPath}/webhooks/{id}/deliveries/`,
    summary: "List a webhook's deliveries",
    query: fields(paging),
    statuses: { 200: 'Deliveries, newest first.' },
    returns: page(DeliveryResource),
    handle: ({ clients, scope, params, query, context }) =>
      clients.activity.listDeliveries({ ...query, ...scope, webhook_id: params.id }, context),
  }),
  route({
    name: 'listEvents',
    method: 'GET',
    path: `${partnerPath}/events/`,
    summary: 'Poll for events',
    query: fields({
      type: optional(eventType),
      after: optional(
        Type.String({ description: "An event's id: only later ones, oldest first, with none skipped." }),
      ),
      ...paging,
    }),
    statuses: { 200: 'The feed that webhooks deliver, newest first unless `after` is given.' },
    returns: page(EventResource),
    handle: ({ clients, scope, query, context }) =>
      clients.activity.listEvents({ ...query, ...scope }, context),
  }),
  route({
    name: 'listUsage',
    method: 'GET',
    path: `${partnerPath}/usage/`,
    summary: 'Turns, calls and model tokens per tenant and day',
    query: fields({
      from: moment('The first day: 30 days ago by default.'),
      to: moment('The last day: today by default.'),
      ...paging,
    }),
    statuses: { 200: 'One row for each tenant and UTC day.' },
    returns: page(DailyUsageResource),
    handle: ({ clients, scope, query, context }) =>
      clients.activity.listUsage({ ...query, ...readPeriod(query), ...scope }, context),
  }),
  route({
    name: 'getStats',
    method: 'GET',
    path: `${partnerPath}/stats/`,
    summary: 'Calls, failures and latency per hour',
    query: fields({
      from: moment('The start: 24 hours ago by default.'),
      to: moment('The end: now by default.'),
    }),
    statuses: { 200: 'The hours that had a call, oldest first, all in one page.' },
    returns: page(HourlyStatsResource),
    handle: ({ clients, scope, query, context }) =>
      clients.executor.getStats({ ...readPeriod(query), ...scope }, context),
  }),
  route({
    name: 'listAuditEntries',
    method: 'GET',
    path: `${partnerPath}/audit/`,
    summary: 'See which key changed, approved or resolved what',
    query: fields(paging),
    statuses: { 200: 'Entries, newest first.' },
    returns: page(AuditEntryResource),
    handle: ({ clients, scope, query, context }) =>
      clients.activity.listAuditEntries({ ...query, ...scope }, context),
  }),
];
