import type { Json } from '@toolyard/json';
import { ServiceError } from '@toolyard/service-error';

export type FaultKind =
  | 'forbidden_address'
  | 'network'
  | 'timeout'
  | 'cancelled'
  | 'too_large'
  /** An HTTP status other than 2xx, a JSON-RPC error, or both. */
  | 'rejected'
  /** A 2xx that held no usable answer. */
  | 'unanswered';

interface FaultFacts {
  /** Whether the request may have reached the server. */
  sent: boolean;
  status?: number | undefined;
  rpcCode?: number | undefined;
  rpcData?: Json | undefined;
  /** The server's own words, without the token. */
  said?: string | undefined;
  retryAfterMs?: number | undefined;
  /** The response was an event stream, which the server ended in good order. */
  streamEnded?: boolean;
  /** Where a broken event stream can be picked up. */
  lastEventId?: string | undefined;
}

/** Why one request got no result. The message completes "The tool server …" and holds no token. */
export class Fault extends Error {
  /** The request that failed, such as `initialize`. */
  step = '';

  constructor(
    readonly kind: FaultKind,
    message: string,
    readonly facts: FaultFacts,
  ) {
    super(message);
  }

  get unauthorized(): boolean {
    return this.facts.status === 401 || this.facts.status === 403;
  }

  get redirected(): boolean {
    const { status = 0 } = this.facts;
    return status >= 300 && status < 400;
  }

  get sentence(): string {
    if (this.kind === 'forbidden_address') return this.message;
    const subject = this.kind === 'cancelled' ? 'the request' : 'the tool server';
    return `At ${this.step}, ${subject} ${this.message}.`;
  }

  /** The code for a server that cannot be used at all. */
  get code(): 'address_not_allowed' | `tool_server_${'unauthorized' | 'unreachable' | 'protocol_error'}` {
    if (this.kind === 'forbidden_address') return 'address_not_allowed';
    if (this.unauthorized) return 'tool_server_unauthorized';
    const { status = 0 } = this.facts;
    const passing =
      status === 429 || status >= 500 || ['network', 'timeout', 'cancelled'].includes(this.kind);
    return passing ? 'tool_server_unreachable' : 'tool_server_protocol_error';
  }

  at(step: string): this {
    this.step ||= step;
    return this;
  }
}

/** Anything else is a defect of ours, and is thrown on. */
export function asFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  throw error;
}

export function toServiceError(fault: Fault): ServiceError {
  const status = fault.kind === 'forbidden_address' ? 400 : fault.unauthorized ? 422 : 502;
  return new ServiceError(status, fault.code, fault.at('the handshake').sentence);
}
