import { clearable, NewPartnerResource, page, PartnerResource, RewrapResource } from '@toolyard/resources';
import { Type } from 'typebox';
import { toJsonText } from '../http/input.ts';
import { adminPath, route } from '../http/route.ts';
import { count, fields, optional, paging, readOnly, text, texts } from './fields.ts';

const name = text("The partner's name.", 'Example Commerce');
const allowedHosts = texts(
  'Where its tool servers and webhooks may be: `name`, `name:port` or `*.name`.',
  'mcp.example.com',
);
const allowedOrigins = texts(
  'The browser origins from which its user tokens work.',
  'https://shop.example.com',
);

const limits = Type.Object(
  {
    requests_per_second: clearable(count('Calls a second, per replica.', 500)),
    calls_in_flight_per_host: clearable(count('Calls to one host at once, per replica.', 256)),
    turns_per_user_minute: clearable(count('Turns that one end user may start in a minute.', 20)),
    open_tasks_per_user: clearable(
      Type.Integer({ description: 'Unfinished tasks of one end user.', examples: [5] }),
    ),
    tokens_per_tenant_day: clearable(
      Type.Integer({ description: 'Model tokens of one tenant in a UTC day.', examples: [2_000_000] }),
    ),
  },
  { additionalProperties: false, description: 'A null limit returns to its default.' },
);

export const adminRoutes = [
  route({
    name: 'createPartner',
    method: 'POST',
    path: `${adminPath}/partners/`,
    summary: 'Onboard a partner',
    access: ['admin'],
    body: fields({ name, allowed_hosts: allowedHosts, allowed_origins: optional(allowedOrigins) }),
    statuses: { 201: 'The partner with its first key, which is shown this once.' },
    returns: NewPartnerResource,
    async handle({ clients, body, context }) {
      const { partner, api_key } = await clients.partners.createPartner(
        { allowed_origins: [], ...body },
        context,
      );
      return { ...partner!, api_key };
    },
  }),
  route({
    name: 'listPartners',
    method: 'GET',
    path: `${adminPath}/partners/`,
    summary: 'List partners',
    access: ['admin'],
    query: fields(paging),
    statuses: { 200: 'Partners, newest first.' },
    returns: page(PartnerResource),
    handle: ({ clients, query, context }) => clients.partners.listPartners(query, context),
  }),
  route({
    name: 'getPartner',
    method: 'GET',
    path: `${adminPath}/partners/{id}/`,
    summary: 'Read a partner',
    access: ['admin'],
    statuses: { 200: 'The partner.' },
    returns: PartnerResource,
    handle: async ({ clients, params, context }) =>
      (await clients.partners.getPartner({ partner_id: params.id }, context)).partner,
  }),
  route({
    name: 'updatePartner',
    method: 'PATCH',
    path: `${adminPath}/partners/{id}/`,
    summary: 'Change a partner',
    description:
      'Changes the fields that are given. Removing a host stops calls to servers already registered on it.',
    access: ['admin'],
    body: fields({
      name: optional(name),
      allowed_hosts: optional(allowedHosts),
      allowed_origins: optional(allowedOrigins),
      retention_days: optional(count('How long arguments, results, conversations and events are kept.', 30)),
      limits: optional(limits),
      id: readOnly,
      created_at: readOnly,
    }),
    statuses: { 200: 'The partner as it now is.' },
    returns: PartnerResource,
    async handle({ clients, params, body, context }) {
      const change = { partner_id: params.id, patch_json: toJsonText(body, 'body') };
      return (await clients.partners.updatePartner(change, context)).partner;
    },
  }),
  route({
    name: 'rewrapSecrets',
    method: 'POST',
    path: `${adminPath}/secrets/rewrap/`,
    summary: 'Re-encrypt a batch of secrets',
    description:
      'Moves stored secrets to the newest encryption key while the platform serves. Repeat it until `remaining` is 0.',
    access: ['admin'],
    statuses: { 200: 'What this batch did.' },
    returns: RewrapResource,
    handle: ({ clients, context }) => clients.secrets.rewrapSecrets({}, context),
  }),
];
