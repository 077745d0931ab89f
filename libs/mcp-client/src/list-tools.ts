import type { Egress } from '@toolyard/egress';
import { isJsonObject, stringifyJson, type Json, type JsonObject } from '@toolyard/json';
import { Cutoff } from './cutoff.ts';
import { asFault, Fault, toServiceError } from './fault.ts';
import { handshake } from './handshake.ts';
import { findHeaderBindings } from './header-bindings.ts';
import type { Budget, Link } from './link.ts';
import type { SdkSession } from './sdk-session.ts';
import { formatBytes, type ListLimits } from './settings.ts';
import { Wire, type Endpoint } from './wire.ts';

interface SkippedTool {
  name: string;
  reason: 'invalid_header_annotation' | 'task_required';
  detail: string;
}

export interface ToolList {
  protocolVersion: string;
  transport: Link['transport'];
  /** As the server wrote them, less the token: untrusted, and perhaps malformed. No entry occurs twice. */
  tools: Json[];
  /** Listed tools that the protocol forbids this client to call. They are not in `tools`. */
  skipped: SkippedTool[];
  timings: { handshakeMs: number; listMs: number };
}

const maxAttempts = 3;
const maxRetryAfterMs = 5000;

function listFault(message: string): Fault {
  return new Fault('unanswered', message, { sent: true }).at('tools/list');
}

function reasonToSkip(tool: Json, link: Link): SkippedTool | undefined {
  if (!isJsonObject(tool) || typeof tool.name !== 'string') return undefined;
  const { name, execution, inputSchema } = tool;
  if (isJsonObject(execution) && execution.taskSupport === 'required') {
    const detail =
      'The tool runs only as an MCP task. Set execution.taskSupport to "optional" to allow plain calls.';
    return { name, reason: 'task_required', detail };
  }
  const problem = link.modern && findHeaderBindings(inputSchema).problem;
  return problem ? { name, reason: 'invalid_header_annotation', detail: problem } : undefined;
}

async function readPages(session: SdkSession, wire: Wire, limits: ListLimits): Promise<Json[]> {
  const {
    TOOLYARD_MAX_TOOLS: maxTools,
    TOOLYARD_MAX_LIST_PAGES: maxPages,
    TOOLYARD_MAX_LIST_BYTES: maxBytes,
  } = limits;
  const tooLarge = (): Fault => listFault(`sent more than the limit of ${formatBytes(maxBytes)}`);
  // Pages may overlap. Two different tools of one name both stay, so that the partner is told of the clash.
  const tools = new Map<string, Json>();
  const followed = new Set<string | undefined>();
  let bytes = 0;
  for (let cursor: string | undefined; !followed.has(cursor);) {
    if (followed.size === maxPages) throw listFault(`sent more than the limit of ${maxPages} pages`);
    followed.add(cursor);
    const reply = await session.listPage(cursor, maxBytes - bytes).catch((error: unknown) => {
      if (asFault(error).kind === 'too_large') throw tooLarge();
      const { rpcCode, status } = asFault(error).facts;
      // Some servers mean "no more" by an empty cursor, and refuse it when it comes back.
      if (cursor === '' && (rpcCode === -32602 || status === 200 || status === 400)) return undefined;
      // The SDKs serve no list until a first tool is defined.
      if (rpcCode === -32601 && !session.offersTools) return undefined;
      throw error;
    });
    if (!reply) break;
    bytes += reply.bytes;
    if (bytes > maxBytes) throw tooLarge();
    const page: JsonObject = isJsonObject(reply.result) ? reply.result : {};
    // Go writes an empty list as null.
    if (page.tools !== null && !Array.isArray(page.tools))
      throw listFault('answered without a "tools" array');
    for (const entry of page.tools ?? []) {
      const tool = wire.redactor.json(entry);
      tools.set(stringifyJson(tool), tool);
      if (tools.size > maxTools) throw listFault(`listed more than the limit of ${maxTools} tools`);
    }
    cursor = typeof page.nextCursor === 'string' ? page.nextCursor : undefined;
  }
  return [...tools.values()];
}

async function listOnce(
  wire: Wire,
  endpoint: Endpoint,
  limits: ListLimits,
  budget: Budget,
): Promise<ToolList> {
  const started = performance.now();
  const session = await handshake(wire, endpoint, budget);
  const { link } = session;
  const connected = performance.now();
  try {
    const tools: Json[] = [];
    const skipped: SkippedTool[] = [];
    for (const tool of await readPages(session, wire, limits)) {
      const skip = reasonToSkip(tool, link);
      if (skip) skipped.push(skip);
      else tools.push(tool);
    }
    const timings = { handshakeMs: connected - started, listMs: performance.now() - connected };
    return { protocolVersion: link.protocolVersion, transport: link.transport, tools, skipped, timings };
  } finally {
    const closing = link.close();
    if (!budget.cutoff.reached) await closing;
  }
}

/** How long to wait before starting over, after a brief rate limit or a session that ended mid-list. */
function retryDelayMs({ step, facts }: Fault): number | undefined {
  const { status, retryAfterMs = 500 } = facts;
  if (status === 429) return retryAfterMs <= maxRetryAfterMs ? retryAfterMs : undefined;
  return status === 404 && step === 'tools/list' ? 0 : undefined;
}

/**
 * Finds the server's revision, reads its whole list and ends the session. It calls no tool. Throws a
 * ServiceError: 400 `address_not_allowed`, 422 `tool_server_unauthorized`, or 502 `tool_server_unreachable`
 * or `tool_server_protocol_error`.
 */
export async function listTools(
  egress: Egress,
  endpoint: Endpoint,
  limits: ListLimits,
  signal?: AbortSignal,
): Promise<ToolList> {
  const wire = new Wire(egress, endpoint);
  const cutoff = new Cutoff(limits.TOOLYARD_LIST_TIMEOUT_MS, signal);
  try {
    for (let attempt = 1; ; attempt++) {
      try {
        return await listOnce(wire, endpoint, limits, { cutoff, maxBytes: limits.TOOLYARD_MAX_LIST_BYTES });
      } catch (error) {
        const delayMs = attempt < maxAttempts ? retryDelayMs(asFault(error)) : undefined;
        if (delayMs === undefined) throw error;
        await cutoff.sleep(delayMs, true).catch(() => Promise.reject(error));
      }
    }
  } catch (error) {
    throw toServiceError(asFault(error));
  } finally {
    cutoff.release();
  }
}
