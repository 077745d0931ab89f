import { ToolContext } from '@toolyard/contracts';
import {
  BookingResource,
  CatalogEntryResource,
  clearable,
  enumSchema,
  page,
  TenantResource,
} from '@toolyard/resources';
import { Type } from 'typebox';
import { partnerPath, route, tenantPath } from '../http/route.ts';
import { count, fields, flag, optional, paging, readOnly, text } from './fields.ts';

const builtins = Type.Unsafe<Record<string, boolean>>(
  Type.Object(
    {},
    {
      additionalProperties: Type.Boolean(),
      description: 'Turns built-in tools on or off.',
      examples: [{ create_booking: true }],
    },
  ),
);

/** The contract clears a field with empty text. */
const orCleared = (value: string | null | undefined) => (value === null ? '' : value);

export const tenantRoutes = [
  route({
    name: 'listTenants',
    method: 'GET',
    path: `${partnerPath}/tenants/`,
    summary: 'List or search tenants',
    query: fields({
      q: optional(text('Keeps tenants whose ref or name begins with this, in any case.', 'shop-10')),
      ...paging,
    }),
    statuses: { 200: 'Tenants.' },
    returns: page(TenantResource),
    handle: ({ clients, scope, query, context }) =>
      clients.tenants.listTenants({ ...query, ...scope }, context),
  }),
  route({
    name: 'putTenant',
    method: 'PUT',
    path: `${tenantPath}/`,
    summary: 'Create or change a tenant',
    description: 'Fields that are left out stay as they are, and null clears a text.',
    body: fields({
      name: clearable(text('A name to show.', 'Alder Kitchenware')),
      instructions: clearable(text("An addition to the assistant's prompt.", 'Answer in French.')),
      suspended: optional(flag('Refuses its calls and turns with `tenant_suspended`.')),
      builtins: optional(builtins),
      id: readOnly,
      ref: readOnly,
      created_at: readOnly,
    }),
    statuses: { 200: 'The tenant as it now is.', 201: 'The new tenant.' },
    returns: TenantResource,
    async handle({ clients, scope, body, context, reply }) {
      const { tenant, created } = await clients.tenants.putTenant(
        {
          builtins: {},
          ...body,
          name: orCleared(body.name),
          instructions: orCleared(body.instructions),
          ...scope,
        },
        context,
      );
      if (created) reply.code(201);
      return tenant;
    },
  }),
  route({
    name: 'getTenant',
    method: 'GET',
    path: `${tenantPath}/`,
    summary: 'Read a tenant',
    statuses: { 200: 'The tenant.' },
    returns: TenantResource,
    handle: async ({ clients, scope, context }) => (await clients.tenants.getTenant(scope, context)).tenant,
  }),
  route({
    name: 'deleteTenant',
    method: 'DELETE',
    path: `${tenantPath}/`,
    summary: 'Delete a tenant',
    statuses: { 204: 'The tenant is gone, and its data leaves every service soon after.' },
    handle: ({ clients, scope, context }) => clients.tenants.deleteTenant(scope, context),
  }),
  route({
    name: 'eraseUser',
    method: 'DELETE',
    path: `${tenantPath}/users/{user_id}/`,
    summary: "Erase one end user's data",
    statuses: {
      204: 'Their tokens have ended. Their conversations, tasks, bookings, arguments, results and events go within 10 s.',
    },
    handle: ({ clients, scope, params, context }) =>
      clients.tenants.eraseUser({ ...scope, user_id: params.user_id }, context),
  }),
  route({
    name: 'searchCatalog',
    method: 'GET',
    path: `${tenantPath}/catalog/`,
    summary: 'List or search what a model may call',
    query: fields({
      context: optional(enumSchema(ToolContext, 'Whose catalog: `chat` by default.')),
      q: optional(text('What the tool should do.', 'track an order')),
      ...paging,
      limit: optional(count('Tools in the page, at most 5,000.', 100)),
    }),
    statuses: { 200: 'Enabled tools, sorted by name, or best first with `q`.' },
    returns: page(CatalogEntryResource),
    handle: ({ clients, scope, query, context }) =>
      clients.catalogs.searchCatalog({ ...query, ...scope }, context),
  }),
  route({
    name: 'listBookings',
    method: 'GET',
    path: `${tenantPath}/bookings/`,
    summary: "List a tenant's bookings",
    query: fields(paging),
    statuses: { 200: 'What `create_booking` made, newest first.' },
    returns: page(BookingResource),
    handle: ({ clients, scope, query, context }) =>
      clients.executor.listBookings({ ...query, ...scope }, context),
  }),
];
