import { isDatabaseUnavailable } from '@toolyard/postgres';
import { type CallContext, internal } from '@toolyard/rpc';
import { ServiceError } from '@toolyard/service-error';
import type { Logger } from 'pino';

const nulInText = new Set(['22021', '22P05']);

/** Logs an error that no handler expected, and gives the caller one that holds none of its text. */
export function explainError(
  log: Logger,
  error: unknown,
  rpc: string,
  { requestId }: CallContext,
): ServiceError {
  if (error instanceof Error && 'code' in error && nulInText.has(String(error.code))) {
    return new ServiceError(422, 'invalid_request', 'Names and ids may not contain the NUL character.');
  }
  log.error({ err: error, rpc, request_id: requestId }, 'A call failed');
  return isDatabaseUnavailable(error)
    ? new ServiceError(503, 'unavailable', 'The database is not answering.', { retryAfterSeconds: 1 })
    : internal(error);
}
