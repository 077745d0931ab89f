import {
  type CatalogEntry,
  type Job,
  JobStatus,
  type LineError,
  type Policy,
  RetryPolicy,
  type ServerHealth,
  ServerStatus,
  type ServerTool,
  type SkippedTool,
  ToolContext,
  type ToolServer,
  ToolSource,
} from '@toolyard/contracts';
import { Type } from 'typebox';
import { anyObject, approvalSchema, retryDescription, toolSettingsSchema } from './schemas.ts';
import {
  choice,
  count,
  flag,
  id,
  json,
  list,
  nullable,
  record,
  resource,
  text,
  texts,
  time,
} from './shape.ts';
import { tenantRef } from './tenants.ts';

const label = text("The partner's name for the server, unique within a tenant.", 'Storefront');
const url = text('The MCP endpoint.', 'https://mcp.example.com/mcp');
const status = choice(ServerStatus, 'What calls and refreshes last found.');
const statusDetail = nullable(text('What the server did, when it is not healthy.'));
const toolName = text("The server's own name for the tool.", 'search_products');
const qualifiedName = text('The name to call it by.', 'storefront__search_products');
const description = text(
  'What a model is told: one line of at most 400 characters.',
  'Finds products by name.',
);

export const ServerToolResource = resource<ServerTool>(
  { title: 'ServerTool', description: 'One tool, with the settings in force.' },
  {
    name: toolName,
    qualified_name: qualifiedName,
    description,
    original_description: text('The description as the server wrote it.', 'Finds products by name.'),
    enabled: flag('Whether it may be called.'),
    retry: choice(RetryPolicy, retryDescription),
    approval_json: json(approvalSchema),
    timeout_ms: count('How long a call may take.', 30_000),
    contexts: list(choice(ToolContext, 'Where a model is offered the tool.')),
    bind: record(
      Type.Enum(['user_id'], { type: 'string' }),
      "Arguments that are filled with the end user's id.",
    ),
    expose_result: flag('Whether the end user sees arguments and results.'),
    notes: texts('What was cut, removed or assumed, for the partner to fix.', []),
    settings_json: json(toolSettingsSchema),
  },
);

const SkippedToolResource = resource<SkippedTool>(
  { title: 'SkippedTool', description: 'A tool that the server listed and the platform cannot offer.' },
  {
    name: toolName,
    reason: text('A stable code.', 'reserved_name'),
    detail: text('A sentence that names the cause.'),
  },
);

export const ToolServerResource = resource<ToolServer>(
  { title: 'ToolServer', description: "A tenant's MCP server and its tools. Its token is never shown." },
  {
    id: id("The server's id."),
    label,
    url,
    protocol_version: text('The MCP revision that it speaks.', '2025-06-18'),
    status,
    status_detail: statusDetail,
    enable_tools: flag('The default `enabled` of its tools, now and later.'),
    discovered: count('How many tools it listed: `tools` plus `skipped`.', 5),
    skipped: list(SkippedToolResource),
    tools: list(ServerToolResource),
    refreshed_at: time('When its tools were last discovered.'),
  },
);

export const ServerHealthResource = resource<ServerHealth>(
  { title: 'ServerHealth', description: "How one tenant's server is doing." },
  {
    id: id("The server's id."),
    tenant_ref: tenantRef,
    label,
    url,
    status,
    status_detail: statusDetail,
    status_changed_at: time('Since when it has had this status.'),
  },
);

export type ToolChanges = Record<'added' | 'removed' | 'changed', string[]>;

const ToolChangesResource = resource<ToolChanges>(
  { title: 'ToolChanges', description: "How a catalog changed, by the server's own names." },
  {
    added: texts('Tools that are new.', ['check_stock']),
    removed: texts('Tools that are gone, or now skipped.', []),
    changed: texts('Tools with another description, schema or annotation.', []),
  },
);

export const ServerEventResource = resource<
  ServerHealth & { affected_tenants: number; tenants_on_host: number; tools?: ToolChanges | undefined }
>(
  { title: 'ServerEvent', description: 'One of the servers that an event concerns, and how far it reaches.' },
  {
    ...ServerHealthResource.fields,
    affected_tenants: count('The merchants that were known to be affected when the event was made.', 100),
    tenants_on_host: count("The partner's merchants with a server on the same host.", 10_000),
    tools: nullable(ToolChangesResource),
  },
);

export const PolicyResource = resource<Policy>(
  { title: 'Policy', description: "One tool's settings for all of a partner's tenants." },
  {
    label,
    name: toolName,
    settings_json: json(toolSettingsSchema),
    updated_at: time('When it was last put.'),
  },
);

export const CatalogEntryResource = resource<CatalogEntry>(
  { title: 'CatalogEntry', description: 'A tool as a model sees it.' },
  {
    name: qualifiedName,
    description,
    input_schema_json: json(anyObject('A JSON Schema of its arguments, without those that are bound.')),
    source: choice(ToolSource, 'Whether the platform or a tool server provides it.'),
  },
);

const LineErrorResource = resource<LineError>(
  { title: 'LineError', description: 'Why one merchant of a job failed.' },
  {
    line: count('Counted from 1, blank lines included.', 17),
    ref: nullable(tenantRef),
    code: text('A stable code.', 'tool_server_unauthorized'),
    detail: text('A sentence that names the cause.'),
  },
);

export const JobResource = resource<Job>(
  { title: 'Job', description: 'The progress of an import or a fleet refresh.' },
  {
    id: id("The job's id."),
    status: choice(JobStatus, 'A job completes even if some lines fail.'),
    total: count('Merchants in the job.', 10_000),
    succeeded: count('Those done so far.', 9999),
    failed: count('Those that have failed so far.', 1),
    errors: list(LineErrorResource, 'In line order.'),
    created_at: time('When it was accepted.'),
  },
);
