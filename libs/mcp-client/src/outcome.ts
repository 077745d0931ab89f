import { isJsonObject, stringifyJson, type Json, type JsonObject } from '@toolyard/json';
import type { Fault } from './fault.ts';

export interface ToolResult {
  /** Each item has a string `type`, and a `text` item has a string `text`. */
  content: JsonObject[];
  structured_content?: Json;
  /** Set by a caller that knows the tool's output schema. */
  output_schema_mismatch?: string;
}

export interface CallFailure {
  /**
   * `not_run`: provably nothing happened, and trying again may help.
   * `refused`: nothing happened, and the same request would be refused again.
   * `in_doubt`: the request went out, so the tool may have run.
   */
  kind: 'not_run' | 'refused' | 'in_doubt';
  code:
    | Fault['code']
    | 'tool_server_rate_limited'
    | 'tool_server_error'
    | 'tool_call_refused'
    | 'tool_output_refused'
    | 'tool_timeout'
    | 'result_too_large'
    | 'cancelled';
  /** Says what the server did. It never holds the token. */
  detail: string;
  /** Whether what failed was a `tools/call` that may have reached the server. */
  sent: boolean;
  /** No connection could be made, which says nothing about this token. */
  noConnection: boolean;
  /** The HTTP status, if one came. */
  status: number | undefined;
  /** From `Retry-After`, on a 429 or a 5xx. */
  retryAfterMs: number | undefined;
  /** The server does not know the tool as it was listed, so its catalog should be refreshed. */
  staleCatalog: boolean;
}

export interface CallAnswer {
  kind: 'answered';
  result: ToolResult;
  isError: boolean;
  /** The error is the server's word that it has no such tool, and not the tool's own answer. */
  staleCatalog: boolean;
  /** The error is the server's dislike of what the tool returned, so the tool has run. */
  outputRefused: boolean;
}

export type CallOutcome = CallAnswer | CallFailure;

// Any other JSON-RPC error may come after the effect.
const refusalCodes = new Set<unknown>([-32700, -32600, -32601, -32602, -32020, -32021, -32022]);
// The SDKs answer -32602, or `isError`, when they dislike what a tool returned, which is after it ran.
const afterRunWording = /Output validation error|Invalid tools\/call result|Invalid structured content/i;
const headerMismatch = -32020;
const unknownToolWording =
  /\b(?:unknown|no such) tool\b|\btool:? (?:\S{0,140}[^\s:] )?(?:is |was )?(?:not found|does not exist|disabled)/i;

export function isRefusal({ facts }: Fault): boolean {
  const { rpcCode, status = 0, said = '' } = facts;
  return refusalCodes.has(rpcCode) && status < 500 && !afterRunWording.test(said);
}

function toContentItem(item: Json): JsonObject {
  if (isJsonObject(item) && typeof item.text === 'string' && item.type == null)
    return { ...item, type: 'text' };
  if (isJsonObject(item) && typeof item.type === 'string') {
    if (item.type !== 'text' || typeof item.text === 'string') return item;
    return { ...item, text: item.text == null ? '' : stringifyJson(item.text) };
  }
  return { type: 'text', text: typeof item === 'string' ? item : stringifyJson(item) };
}

/** The tool has run by now, so an odd shape is mended and never turned into a failure. */
export function answered(reply: JsonObject): CallOutcome {
  const { content, structuredContent, isError, resultType: _type, _meta, ...other } = reply;
  // Some servers return the tool's value bare, with no `content` around it.
  const bare = content === undefined && structuredContent === undefined && Object.keys(other).length > 0;
  const items = bare ? [stringifyJson(other)] : Array.isArray(content) ? content : [content ?? null];
  const result: ToolResult = { content: items.filter((item) => item !== null).map(toContentItem) };
  if (structuredContent != null) result.structured_content = structuredContent;
  const failed = isError === true || isError === 'true';
  // The SDKs report faults of their own as the tool's error.
  const text = result.content[0]?.text;
  const said = failed && typeof text === 'string' ? text.slice(0, 300) : '';
  const staleCatalog = failed && unknownToolWording.test(said);
  const outputRefused = failed && afterRunWording.test(said);
  return { kind: 'answered', result, isError: failed, staleCatalog, outputRefused };
}

function codeOf(fault: Fault): CallFailure['code'] {
  const { status = 0, rpcCode, sent, said = '' } = fault.facts;
  if (fault.kind === 'cancelled') return 'cancelled';
  if (status === 429) return 'tool_server_rate_limited';
  if (fault.unauthorized || fault.step !== 'tools/call' || !sent) return fault.code;
  if (fault.kind === 'timeout') return 'tool_timeout';
  if (fault.kind === 'too_large') return 'result_too_large';
  if (afterRunWording.test(said)) return 'tool_output_refused';
  if (isRefusal(fault)) return 'tool_call_refused';
  return status >= 500 || rpcCode !== undefined ? 'tool_server_error' : fault.code;
}

/** `known` overrides the verdict where the caller knows more than this one fault says. */
export function failed(fault: Fault, known?: CallFailure['kind']): CallFailure {
  const { status, rpcCode, retryAfterMs, said = '' } = fault.facts;
  const code = codeOf(fault);
  const sent = known === 'in_doubt' || (fault.step === 'tools/call' && fault.facts.sent);
  const refused =
    ['tool_server_unauthorized', 'address_not_allowed', 'tool_call_refused'].includes(code) ||
    status === 307 ||
    status === 308;
  return {
    kind: known ?? (refused ? 'refused' : !sent || status === 429 ? 'not_run' : 'in_doubt'),
    code,
    detail: fault.sentence,
    sent,
    noConnection: fault.kind === 'network' && !fault.facts.sent,
    status,
    retryAfterMs: fault.kind === 'rejected' ? retryAfterMs : undefined,
    staleCatalog: sent && (rpcCode === headerMismatch || rpcCode === -32601 || unknownToolWording.test(said)),
  };
}
