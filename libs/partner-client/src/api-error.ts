import type { Schemas } from './client.ts';

/** A refusal or a failure, as the gateway worded it. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly status: number;
  /** Stable. `http_error` means that something in front of the gateway answered. */
  readonly code: string;
  readonly detail: string;
  readonly errors: NonNullable<Schemas['Error']['errors']>;
  readonly requestId: string | undefined;
  readonly retryAfterSeconds: number | undefined;

  constructor({ status, headers }: Response, body: unknown) {
    const stated = (body ?? {}) as Partial<Schemas['Error']>;
    super(stated.detail ?? `The server answered HTTP ${status}.`);
    this.status = status;
    this.code = stated.code ?? 'http_error';
    this.detail = this.message;
    this.errors = stated.errors ?? [];
    this.requestId = headers.get('x-request-id') ?? undefined;
    this.retryAfterSeconds = Number(headers.get('retry-after')) || undefined;
  }
}

type Answer<Data> =
  { data: Data; error?: never; response: Response } | { data?: never; error: unknown; response: Response };

/** Where a route answers with JSON or an event stream, only the JSON is ever parsed. */
type Body<Data> = Exclude<Data, [Extract<Data, object>] extends [never] ? undefined : undefined | string>;

/** The body of a success. Any other answer is thrown as an ApiError. */
export async function unwrap<Data>(call: Promise<Answer<Data>>): Promise<Body<Data>> {
  const { data, error, response } = await call;
  if (!response.ok) throw new ApiError(response, error);
  return data as Body<Data>;
}
