import { internal } from '@toolyard/rpc';
import { ServiceError } from '@toolyard/service-error';
import type { FastifyError, FastifyReply } from 'fastify';
import type { Logger } from 'pino';

export const jsonType = 'application/json; charset=utf-8';

export const tooLarge = (limit: number): ServiceError =>
  new ServiceError(413, 'too_large', `The request body is larger than the limit of ${limit} bytes.`);

export const callerLeft = (): ServiceError =>
  new ServiceError(499, 'cancelled', 'The caller left before the request was read.');

/** Anything unexpected is logged, and leaves as a bare 500. */
export function explain(error: unknown, { request }: FastifyReply, log: Logger): ServiceError {
  if (error instanceof ServiceError) return error;
  const { code, statusCode = 500 } = error as Partial<FastifyError>;
  if (code === 'FST_ERR_CTP_BODY_TOO_LARGE') return tooLarge(request.routeOptions.bodyLimit);
  if (code === 'FST_ERR_BAD_URL') {
    return new ServiceError(
      400,
      'malformed_url',
      'The path is not percent-encoded UTF-8. Write a `%` as `%25`.',
    );
  }
  if (code === 'FST_ERR_CTP_INVALID_MEDIA_TYPE') {
    return new ServiceError(415, 'unsupported_media_type', 'The Content-Type header is not a media type.');
  }
  if (statusCode < 500) return new ServiceError(statusCode, 'bad_request', 'The request could not be read.');
  log.error({ err: error, route: request.routeOptions.url, request_id: request.id }, 'A request failed');
  return internal(error);
}

export function errorBody({ message, code, errors }: ServiceError, more?: object): string {
  return JSON.stringify({ detail: message, code, errors: errors.length > 0 ? errors : undefined, ...more });
}

export function sendError(reply: FastifyReply, error: ServiceError, more?: object): void {
  const { status, retryAfterSeconds } = error;
  if (status === 429 || status === 503)
    reply.header('retry-after', Math.max(1, Math.ceil(retryAfterSeconds ?? 1)));
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  reply.code(status).type(jsonType).send(errorBody(error, more));
}
