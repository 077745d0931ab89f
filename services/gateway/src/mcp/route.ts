// A tenant's tools as one MCP server with no sessions. The SDK classifies each message, but its server is not
// used: it is built anew for each request, and would round a 64-bit id in arguments or a result.
import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  localhostAllowedOrigins,
  PARSE_ERROR,
  validateOriginHeader,
} from '@modelcontextprotocol/server';
import { isJsonObject, type Json, type JsonObject, stringifyJson } from '@toolyard/json';
import { hasCode } from '@toolyard/service-error';
import { Type } from 'typebox';
import { originNotAllowed } from '../auth/browser-origins.ts';
import { explain, jsonType } from '../http/errors.ts';
import { parseBody } from '../http/input.ts';
import { type Call, route, tenantPath } from '../http/route.ts';
import { type Era, eraOf } from './era.ts';
import { errorResponse, RpcError } from './json-rpc.ts';
import { runMethod } from './methods.ts';

const jsonRpc = (example: object) => ({
  'application/json': Type.Object(
    {},
    {
      additionalProperties: true,
      description: 'A JSON-RPC message.',
      examples: [{ jsonrpc: '2.0', id: 1, ...example }],
    },
  ),
});

export const mcpRoute = route({
  name: 'mcp',
  method: 'POST',
  path: `${tenantPath}/mcp`,
  summary: "A tenant's tools as one MCP server",
  description:
    'Streamable HTTP with no session, in every revision up to 2026-07-28. A call that needs approval, or whose ' +
    'outcome is unknown, answers `isError` with its invocation id.',
  access: ['agent', 'partner'],
  rawBody: jsonRpc({ method: 'tools/list' }),
  takesIdempotencyKey: true,
  statuses: { 200: 'The response.', 202: 'A notification was taken.' },
  sends: jsonRpc({ result: { tools: [] } }),
  async handle(call) {
    const { request, reply } = call;
    checkOrigin(call);
    let body: Json = null;
    let response: object | undefined;
    try {
      body = parseBody(request.body ?? Buffer.alloc(0));
      const era = eraOf(request.headers, body);
      response = Array.isArray(body)
        ? await answerBatch(call, body as JsonObject[])
        : await answer(call, era, body as JsonObject);
    } catch (error) {
      const refusal = hasCode(error, 'malformed_json')
        ? new RpcError(PARSE_ERROR, error.message, { status: 400 })
        : error;
      if (!(refusal instanceof RpcError)) throw error;
      reply.code(refusal.status);
      response = errorResponse(refusal, isJsonObject(body) && body.id);
    }
    if (response) reply.type(jsonType);
    else reply.code(202);
    return response && stringifyJson(response);
  },
});

/** MCP requires this against DNS rebinding. */
function checkOrigin({ request, principal }: Call) {
  const { origin } = request.headers;
  if (origin === undefined || principal.allowedOrigins.has(origin)) return;
  if (!validateOriginHeader(origin, localhostAllowedOrigins()).ok) throw originNotAllowed();
}

/** Notifications and responses get no answer. */
async function answer(call: Call, era: Era, { id, method, params }: JsonObject) {
  if (id === undefined || typeof method !== 'string') return undefined;
  return {
    jsonrpc: '2.0',
    id,
    result: await runMethod(call, era, method, isJsonObject(params) ? params : {}),
  };
}

/** Revision 2025-03-26 requires batches. They run in order, and a failure hides no outcome of the calls before it. */
async function answerBatch(call: Call, messages: JsonObject[]) {
  const limit = call.settings.TOOLYARD_MAX_MCP_BATCH;
  if (messages.length > limit)
    throw new RpcError(INVALID_REQUEST, `A batch may hold at most ${limit} messages.`, { status: 400 });
  const responses: object[] = [];
  for (const [index, message] of messages.entries()) {
    const idempotencyKey = call.idempotencyKey && `${call.idempotencyKey}/${index}`;
    const response = await answer({ ...call, idempotencyKey }, 'legacy', message).catch((error: unknown) => {
      if (error instanceof RpcError) return errorResponse(error, message.id);
      const { message: detail, code } = explain(error, call.reply, call.host.log);
      return errorResponse(new RpcError(INTERNAL_ERROR, detail, { data: { code } }), message.id);
    });
    if (response) responses.push(response);
  }
  return responses.length > 0 ? responses : undefined;
}
