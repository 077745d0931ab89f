import {
  page,
  PolicyResource,
  ServerToolResource,
  ToolServerResource,
  toolSettingsSchema,
} from '@toolyard/resources';
import { toJsonText } from '../http/input.ts';
import { partnerPath, route, tenantPath } from '../http/route.ts';
import { fields, flag, optional, paging, text } from './fields.ts';

export const toolServerRoutes = [
  route({
    name: 'registerToolServer',
    method: 'POST',
    path: `${tenantPath}/tools/`,
    summary: 'Register a tool server, or rotate its token',
    description:
      'Discovers the tools with the token, and creates the tenant if it is new. A failure changes nothing: ' +
      '`host_not_allowed`, `address_not_allowed`, `tool_server_unauthorized`, `tool_server_unreachable` or `tool_server_protocol_error`.',
    body: fields({
      label: text('Your name for the server, unique within the tenant.', 'Storefront'),
      url: text('The MCP endpoint, on one of your allowed hosts.', 'https://mcp.example.com/mcp'),
      auth_token: text("This merchant's bearer token. It is never shown again.", 'merchant-token'),
      enable_tools: optional(
        flag('The default `enabled` of its tools: false at first, unchanged when left out.', true),
      ),
    }),
    statuses: { 200: 'A known label, updated in place.', 201: 'A new label.' },
    returns: ToolServerResource,
    async handle({ clients, scope, body, context, reply }) {
      const { server, created } = await clients.toolServers.registerToolServer(
        { ...body, ...scope },
        context,
      );
      if (created) reply.code(201);
      return server;
    },
  }),
  route({
    name: 'listToolServers',
    method: 'GET',
    path: `${tenantPath}/tools/`,
    summary: "List a tenant's tool servers",
    query: fields(paging),
    statuses: { 200: 'Servers with their tools.' },
    returns: page(ToolServerResource),
    handle: ({ clients, scope, query, context }) =>
      clients.toolServers.listToolServers({ ...query, ...scope }, context),
  }),
  route({
    name: 'getToolServer',
    method: 'GET',
    path: `${tenantPath}/tools/{id}/`,
    summary: 'Read a tool server',
    statuses: { 200: 'The server with its tools.' },
    returns: ToolServerResource,
    handle: async ({ clients, scope, params, context }) =>
      (await clients.toolServers.getToolServer({ ...scope, server_id: params.id }, context)).server,
  }),
  route({
    name: 'deleteToolServer',
    method: 'DELETE',
    path: `${tenantPath}/tools/{id}/`,
    summary: 'Remove a tool server',
    statuses: { 204: "The server, its token and its tools' settings are gone." },
    handle: ({ clients, scope, params, context }) =>
      clients.toolServers.deleteToolServer({ ...scope, server_id: params.id }, context),
  }),
  route({
    name: 'refreshToolServer',
    method: 'POST',
    path: `${tenantPath}/tools/{id}/refresh/`,
    summary: "Discover a server's tools again",
    description: 'Fails as registering does, and then keeps the last catalog.',
    statuses: { 200: 'The server with its tools.' },
    returns: ToolServerResource,
    handle: async ({ clients, scope, params, context }) =>
      (await clients.toolServers.refreshToolServer({ ...scope, server_id: params.id }, context)).server,
  }),
  route({
    name: 'updateTool',
    method: 'PATCH',
    path: `${tenantPath}/tools/{id}/tools/{name}/`,
    summary: "Change one tool's settings for one tenant",
    description: 'A setting that is left out stays as it is. Settings outlive re-registering.',
    body: toolSettingsSchema,
    statuses: { 200: 'The tool with the settings in force.' },
    returns: ServerToolResource,
    async handle({ clients, scope, params, body, context }) {
      const change = {
        ...scope,
        server_id: params.id,
        name: params.name,
        settings_json: toJsonText(body, 'body'),
      };
      return (await clients.toolServers.updateTool(change, context)).tool;
    },
  }),
  route({
    name: 'listPolicies',
    method: 'GET',
    path: `${partnerPath}/policies/`,
    summary: 'List policies',
    query: fields(paging),
    statuses: { 200: 'The settings that hold for all tenants.' },
    returns: page(PolicyResource),
    handle: ({ clients, scope, query, context }) =>
      clients.toolServers.listPolicies({ ...query, ...scope }, context),
  }),
  route({
    name: 'putPolicy',
    method: 'PUT',
    path: `${partnerPath}/policies/{label}/{name}/`,
    summary: "Set one tool's settings for all tenants",
    description: "Replaces the policy. A tenant's own setting wins, except over `enabled: false`.",
    body: toolSettingsSchema,
    statuses: { 200: 'The policy.' },
    returns: PolicyResource,
    async handle({ clients, scope, params, body, context }) {
      const policy = { ...params, ...scope, settings_json: toJsonText(body, 'body') };
      return (await clients.toolServers.putPolicy(policy, context)).policy;
    },
  }),
  route({
    name: 'deletePolicy',
    method: 'DELETE',
    path: `${partnerPath}/policies/{label}/{name}/`,
    summary: 'Remove a policy',
    statuses: { 204: 'The policy is gone.' },
    handle: ({ clients, scope, params, context }) =>
      clients.toolServers.deletePolicy({ ...params, ...scope }, context),
  }),
];
