import { type ImportFormat, ServerStatus } from '@toolyard/contracts';
import { enumSchema, JobResource, page, ServerHealthResource } from '@toolyard/resources';
import { ServiceError } from '@toolyard/service-error';
import { partnerPath, route } from '../http/route.ts';
import { fields, optional, paging, text } from './fields.ts';

const importFormats = new Map<string | undefined, ImportFormat>([
  ['application/x-ndjson', 'json_lines'],
  ['application/jsonl', 'json_lines'],
  ['text/csv', 'csv'],
]);

const sampleLine = {
  ref: 'shop-1042',
  label: 'Storefront',
  url: 'https://mcp.example.com/mcp',
  auth_token: 'merchant-token',
  enable_tools: true,
};

export const fleetRoutes = [
  route({
    name: 'startImport',
    method: 'POST',
    path: `${partnerPath}/imports/`,
    summary: 'Register many merchants',
    description:
      'Each line registers one server, or rotates its token. A bad line fails alone, and blank ones are ignored.',
    rawBody: {
      'application/x-ndjson': text('One JSON object on each line.', JSON.stringify(sampleLine)),
      'text/csv': text(
        'A header, then one merchant on each row.',
        `${Object.keys(sampleLine).join()}\n${Object.values(sampleLine).join()}`,
      ),
    },
    bodyLimit: 'TOOLYARD_MAX_IMPORT_BYTES',
    statuses: { 202: 'The job, which survives a restart.' },
    returns: JobResource,
    async handle({ clients, scope, request, context }) {
      const format = importFormats.get(request.mediaType);
      if (!format) {
        throw new ServiceError(
          415,
          'unsupported_media_type',
          'Send an import as `application/x-ndjson` or `text/csv`.',
        );
      }
      const content = request.body ?? Buffer.alloc(0);
      return (await clients.fleet.startImport({ ...scope, format, content }, context)).job;
    },
  }),
  route({
    name: 'getJob',
    method: 'GET',
    path: `${partnerPath}/imports/{id}/`,
    summary: 'Follow an import or a fleet refresh',
    statuses: { 200: "The job's progress, and the lines that have failed." },
    returns: JobResource,
    handle: async ({ clients, scope, params, context }) =>
      (await clients.fleet.getJob({ ...scope, job_id: params.id }, context)).job,
  }),
  route({
    name: 'startFleetRefresh',
    method: 'POST',
    path: `${partnerPath}/tool-servers/refresh/`,
    summary: "Refresh or move every merchant's server",
    body: fields({
      label: text('The servers with this label.', 'Storefront'),
      url: optional(
        text('Moves those whose stored token this URL accepts.', 'https://mcp.example.com/v2/mcp'),
      ),
    }),
    statuses: { 202: 'The job, which is read as an import is.' },
    returns: JobResource,
    handle: async ({ clients, scope, body, context }) =>
      (await clients.fleet.startFleetRefresh({ ...body, ...scope }, context)).job,
  }),
  route({
    name: 'listServerHealth',
    method: 'GET',
    path: `${partnerPath}/tool-servers/`,
    summary: 'See which merchants are broken, and why',
    query: fields({
      status: optional(enumSchema(ServerStatus, 'Keeps servers with this status.')),
      ...paging,
    }),
    statuses: { 200: "All tenants' servers, as calls and refreshes found them." },
    returns: page(ServerHealthResource),
    handle: ({ clients, scope, query, context }) =>
      clients.toolServers.listServerHealth({ ...query, ...scope }, context),
  }),
];
