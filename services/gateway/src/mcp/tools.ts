// A tenant's catalog and invocations in MCP's terms.
import { INVALID_PARAMS } from '@modelcontextprotocol/server';
import type { Invocation } from '@toolyard/contracts';
import { isJsonObject, type Json, type JsonObject, parseJson } from '@toolyard/json';
import { hasCode } from '@toolyard/service-error';
import { toJsonText } from '../http/input.ts';
import type { Call } from '../http/route.ts';
import type { Era } from './era.ts';
import { RpcError } from './json-rpc.ts';

interface ToolResult {
  content: Json[];
  structuredContent?: Json;
  isError?: true;
  _meta?: JsonObject;
}

export async function listTools(
  { clients, scope, context }: Call,
  params: JsonObject,
): Promise<{ tools: object[] }> {
  if (params.cursor != null)
    throw new RpcError(INVALID_PARAMS, 'The list has one page, so it takes no cursor.');
  const { tools } = await clients.catalogs.getCatalog(scope, context);
  return {
    tools: tools.map(({ name, description, input_schema_json, retry }) => ({
      name,
      description,
      inputSchema: parseJson(input_schema_json),
      annotations: { readOnlyHint: retry === 'read-only' },
    })),
  };
}

export async function callTool(call: Call, params: JsonObject, era: Era): Promise<ToolResult> {
  const { name, arguments: given } = params;
  if (typeof name !== 'string' || (given != null && !isJsonObject(given))) {
    throw new RpcError(INVALID_PARAMS, 'A call needs a `name`, and its `arguments` must be an object.');
  }
  try {
    const { invocation } = await call.clients.executor.invoke(
      {
        partner_id: call.scope.partner_id,
        tenant_ref: call.scope.tenant_ref,
        tool: name,
        arguments_json: given ? toJsonText(given, 'arguments') : undefined,
        user_id: endUserOf(call, params),
        idempotency_key: call.idempotencyKey,
      },
      call.context,
    );
    return toToolResult(invocation!, era);
  } catch (error) {
    if (hasCode(error, 'tool_not_found')) throw new RpcError(INVALID_PARAMS, error.message);
    // As a result, so that the agent's model reads it and can do better.
    if (hasCode(error, 'invalid_tool_arguments', 'user_required')) return errorResult(error.message);
    throw error;
  }
}

/** Only the partner may say who the end user is. An agent gets the one that its key was made for. */
function endUserOf({ principal }: Call, { _meta }: JsonObject) {
  const named = principal.kind === 'partner' && isJsonObject(_meta) && _meta['toolyard/user-id'];
  return typeof named === 'string' ? named : principal.userId;
}

const errorResult = (text: string): ToolResult => ({ content: [{ type: 'text', text }], isError: true });

function toToolResult(invocation: Invocation, era: Era): ToolResult {
  const { id, status, result_json } = invocation;
  const _meta = { 'toolyard/invocation-id': id, 'toolyard/status': status };
  const { content, structured_content } = result_json
    ? (parseJson(result_json) as { content: Json[]; structured_content?: Json })
    : { content: [{ type: 'text', text: describeOutcome(invocation) }], structured_content: undefined };
  // Before 2026 structured content is an object, and clients throw on anything else, after the tool has run.
  const structuredContent =
    era === 'modern' || isJsonObject(structured_content) ? structured_content : undefined;
  return { content, structuredContent, isError: status === 'succeeded' ? undefined : true, _meta };
}

function describeOutcome({ id, status, error }: Invocation): string {
  switch (status) {
    case 'awaiting_approval':
      return `This call has not run. It waits for approval as invocation ${id}, and runs once approved. Do not call it again.`;
    case 'unknown':
      return `This call was sent and no answer came, so it may have happened. Do not repeat it. It is invocation ${id}.`;
    default:
      return `Invocation ${id} is ${status}. ${error?.detail ?? ''}`.trim();
  }
}
