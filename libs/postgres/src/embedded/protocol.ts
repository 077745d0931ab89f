const code = (letter: string): number => letter.charCodeAt(0);

/** The first byte of a client's message. The startup message has no type, and its length begins with 0. */
export const messageType = { startup: 0, query: code('Q'), parse: code('P'), sync: code('S') };

/** Found in every statement that works on a `rowSet`. */
export const batchAlias = ' as batch(';

const readyForQuery = code('Z');
const errorResponse = code('E');
const fatalSeverity = /^S(?:FATAL|PANIC)/;
const idle = code('I');
// CommandComplete, ErrorResponse, EmptyQueryResponse and, for a startup, Authentication.
const outcomes = new Set(['C', 'E', 'I', 'R'].map(code));

/** Unlike `Buffer.concat`, never shares Node's pool, so the result can be transferred to another thread. */
export function concatenate(chunks: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = Buffer.allocUnsafeSlow(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

export function queryMessage(sql: string): Uint8Array {
  const message = Buffer.from(`Q....${sql}\0`);
  message.writeUInt32BE(message.length - 1, 1);
  return message;
}

export type BackendState = 'idle' | 'in-transaction' | 'crashed';

/** What a reply says of the backend. PGlite swallows its own crashes, so the reply is the only sign of one. */
export function stateAfter(reply: Uint8Array): BackendState {
  const view = Buffer.from(reply.buffer, reply.byteOffset, reply.length);
  let hasOutcome = false;
  let type = 0;
  let offset = 0;
  for (; offset + 5 <= reply.length; offset += 1 + view.readUInt32BE(offset + 1)) {
    type = view.readUInt8(offset);
    if (type === errorResponse && fatalSeverity.test(view.toString('latin1', offset + 5, offset + 11)))
      return 'crashed';
    hasOutcome ||= outcomes.has(type);
  }
  if (!hasOutcome || type !== readyForQuery || offset !== reply.length) return 'crashed';
  return reply.at(-1) === idle ? 'idle' : 'in-transaction';
}
