// How a ServiceError crosses gRPC, and the failures that the channel itself can cause.
import { Metadata, status, type StatusObject } from '@grpc/grpc-js';
import { Failure, Status } from '@toolyard/contracts';
import { ServiceError } from '@toolyard/service-error';

const detailsKey = 'grpc-status-details-bin';
const failureType = 'type.googleapis.com/toolyard.rpc.v1.Failure';
// Trailers are capped, and an oversized one would turn a clear refusal into a broken stream.
const maxDetailLength = 1000;
const maxFieldErrors = 20;

const grpcCodes: Record<number, status> = {
  400: status.INVALID_ARGUMENT,
  401: status.UNAUTHENTICATED,
  403: status.PERMISSION_DENIED,
  404: status.NOT_FOUND,
  409: status.FAILED_PRECONDITION,
  413: status.RESOURCE_EXHAUSTED,
  422: status.INVALID_ARGUMENT,
  429: status.RESOURCE_EXHAUSTED,
  499: status.CANCELLED,
  502: status.UNAVAILABLE,
  503: status.UNAVAILABLE,
  504: status.DEADLINE_EXCEEDED,
};

export const cancelled = (): ServiceError => new ServiceError(499, 'cancelled', 'The caller gave up.');

export const deadlineExceeded = (): ServiceError =>
  new ServiceError(504, 'deadline_exceeded', 'The call ran out of time.');

export const internal = (cause: unknown): ServiceError =>
  new ServiceError(500, 'internal', 'The platform failed. Its log has the cause.', { cause });

export const unavailable = (serviceName: string, cause?: unknown): ServiceError =>
  new ServiceError(503, 'unavailable', `${serviceName} did not answer.`, { cause, retryAfterSeconds: 1 });

export function toFailure(thrown: unknown): Failure {
  const error = thrown instanceof ServiceError ? thrown : internal(thrown);
  const shorten = (text: string, length: number) => text.slice(0, length).toWellFormed();
  return {
    code: error.code,
    detail: shorten(error.message, maxDetailLength),
    http_status: error.status,
    errors: error.errors
      .slice(0, maxFieldErrors)
      .map(({ path, message }) => ({ path: shorten(path, 200), message: shorten(message, 200) })),
    retry_after_seconds: error.retryAfterSeconds && Math.ceil(error.retryAfterSeconds),
  };
}

export function fromFailure({
  http_status,
  code,
  detail,
  errors,
  retry_after_seconds,
}: Failure): ServiceError {
  return new ServiceError(http_status, code, detail, { errors, retryAfterSeconds: retry_after_seconds });
}

export function toGrpcStatus(thrown: unknown): StatusObject {
  const failure = toFailure(thrown);
  const code = grpcCodes[failure.http_status] ?? status.INTERNAL;
  const details = [{ type_url: failureType, value: Buffer.from(Failure.encode(failure).finish()) }];
  const metadata = new Metadata();
  metadata.set(detailsKey, Buffer.from(Status.encode({ code, message: failure.detail, details }).finish()));
  return { code, details: failure.detail, metadata };
}

export function fromGrpcStatus(cause: StatusObject, serviceName: string): ServiceError {
  const [trailer] = cause.metadata.get(detailsKey);
  const packed =
    Buffer.isBuffer(trailer) && Status.decode(trailer).details.find((any) => any.type_url === failureType);
  if (packed) return fromFailure(Failure.decode(packed.value));
  // A stream that a dying peer resets surfaces under any of several codes.
  return cause.code === status.DEADLINE_EXCEEDED ? deadlineExceeded() : unavailable(serviceName, cause);
}
