/** A refusal in JSON-RPC's terms, with the HTTP status that MCP gives it. */
export class RpcError extends Error {
  readonly code: number;
  readonly status: number;
  readonly data: unknown;

  constructor(
    code: number,
    message: string,
    { status = 200, data }: { status?: number; data?: unknown } = {},
  ) {
    super(message);
    this.code = code;
    this.status = status;
    this.data = data;
  }
}

export function errorResponse({ code, message, data }: RpcError, id: unknown): object {
  const isId = ['string', 'number', 'bigint'].includes(typeof id);
  return { jsonrpc: '2.0', id: isId ? id : null, error: { code, message, data } };
}
