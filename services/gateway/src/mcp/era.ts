// Which era of MCP a request speaks, and whether its headers agree with its body.
import type { IncomingHttpHeaders } from 'node:http';
import {
  classifyInboundRequest,
  INVALID_REQUEST,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import type { Json } from '@toolyard/json';
import { RpcError } from './json-rpc.ts';

/** `legacy` revisions begin with a handshake. In the `modern` one each request stands alone. */
export type Era = 'legacy' | 'modern';

export const modernRevisions = ['2026-07-28'];
export const legacyRevisions = SUPPORTED_PROTOCOL_VERSIONS;

const headerMismatch = -32_020;
const unsupportedVersion = -32_022;
const base64Value = /^=\?base64\?(.*)\?=$/;

/** Throws an RpcError unless the body is a JSON-RPC message, or a batch of them, in a revision that we speak. */
export function eraOf(headers: IncomingHttpHeaders, body: Json): Era {
  const {
    'mcp-protocol-version': revision,
    'mcp-method': method,
    'mcp-name': name,
  } = headers as Record<string, string | undefined>;
  const route = classifyInboundRequest({
    httpMethod: 'POST',
    protocolVersionHeader: revision,
    mcpMethodHeader: method,
    body,
  });
  if (route.kind === 'reject')
    throw new RpcError(route.code, route.message, { status: route.httpStatus, data: route.data });

  if (route.kind === 'legacy') {
    if (revision === undefined || route.reason === 'initialize' || legacyRevisions.includes(revision))
      return 'legacy';
    const spoken = [...modernRevisions, ...legacyRevisions].join(', ');
    throw new RpcError(INVALID_REQUEST, `Unsupported protocol version. Use one of ${spoken}.`, {
      status: 400,
    });
  }

  const requested = route.classification.revision ?? 'unknown';
  if (!modernRevisions.includes(requested)) {
    const data = { supported: modernRevisions, requested };
    throw new RpcError(unsupportedVersion, 'Unsupported protocol version.', { status: 400, data });
  }
  if (route.messageKind === 'request') {
    const { message } = route;
    expectHeader('MCP-Protocol-Version', revision, requested);
    expectHeader('Mcp-Method', method, message.method);
    if (message.method === 'tools/call') expectHeader('Mcp-Name', name && decode(name), message.params?.name);
  }
  return 'modern';
}

/** A proxy may have routed or authorized the request by its headers, so they must say what the body says. */
function expectHeader(name: string, given: string | undefined, expected: unknown) {
  if (given === expected) return;
  const fault = given === undefined ? 'is missing' : 'does not match the body';
  throw new RpcError(headerMismatch, `The ${name} header ${fault}.`, { status: 400 });
}

function decode(value: string) {
  const encoded = base64Value.exec(value)?.[1];
  return encoded === undefined ? value : Buffer.from(encoded, 'base64').toString();
}
