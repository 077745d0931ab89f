import { randomInt } from 'node:crypto';
import type { OutboundRequest, ResponseHeaders } from '@toolyard/egress';
import { stringifyJson, type Json, type JsonObject } from '@toolyard/json';
import { Cutoff } from './cutoff.ts';
import { responseFault, rpcFault } from './describe-response.ts';
import { asFault, Fault } from './fault.ts';
import { MessageReader } from './message-reader.ts';
import { modernRevision, type Wire } from './wire.ts';

export interface Budget {
  cutoff: Cutoff;
  /** For one message. */
  maxBytes: number;
}

export interface Reply {
  result: Json;
  bytes: number;
  headers: ResponseHeaders;
}

const courtesyTimeoutMs = 2000;
const maxCourtesiesInFlight = 64;

// A server without sessions may route replies and cancellations by id alone, so two tenants that both counted
// from 1 could get each other's results. All links share one count, and each replica starts it somewhere else.
const maxId = 2 ** 31 - 1;
let lastId = randomInt(maxId);

/** One session with a server, or its stateless equivalent. It is all that an idle tenant keeps. */
export abstract class Link {
  abstract readonly transport: 'streamable-http' | 'http+sse';
  /** Empty until a handshake settles it. */
  protocolVersion = '';
  sessionId: string | undefined;
  /** False once the server is known to have ended the session. */
  alive = true;
  /** Requests since the last one that got a result. */
  faultsInARow = 0;
  #requestsInFlight = 0;
  #courtesiesInFlight = 0;
  #onIdle: (() => void) | undefined;
  #closed: Promise<void> | undefined;

  constructor(protected wire: Wire) {}

  get modern(): boolean {
    return this.protocolVersion === modernRevision;
  }

  /** Sends the request once, and throws a Fault unless a result comes. */
  async request(method: string, paramsJson: string, headers: string[], budget: Budget): Promise<Reply> {
    const id = (lastId = (lastId % maxId) + 1);
    const body = `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${paramsJson}}`;
    this.#requestsInFlight++;
    try {
      if (this.modern) headers = headers.concat('mcp-method', method);
      const reply = await this.awaitReply(this.post(body, headers), id, budget);
      this.faultsInARow = 0;
      return reply;
    } catch (error) {
      this.faultsInARow++;
      const fault = asFault(error).at(method);
      // From 2026 on, closing the response is the cancellation. A handshake must never be cancelled.
      if (budget.cutoff.reached && fault.facts.sent && !this.modern && method !== 'initialize') {
        const params = { requestId: id, reason: fault.kind };
        this.#startCourtesy({ method: 'notifications/cancelled', params });
      }
      throw fault;
    } finally {
      if (--this.#requestsInFlight === 0) this.#onIdle?.();
    }
  }

  /** Posts a message that has no reply. */
  async notify(message: object, budget: Budget): Promise<void> {
    await this.deliver(this.post(stringifyJson({ jsonrpc: '2.0', ...message }), []), undefined, budget);
  }

  /** Ends the session once its requests are over. Never rejects. */
  close(): Promise<void> {
    this.#closed ??= new Promise<void>((idle) => {
      this.#onIdle = idle;
      if (this.#requestsInFlight === 0) idle();
    }).then(() => this.end());
    return this.#closed;
  }

  /** Goes on with the same session under another token. */
  switchTo(wire: Wire): void {
    this.wire = wire;
  }

  protected abstract post(body: string, headers: string[]): OutboundRequest;
  protected abstract awaitReply(request: OutboundRequest, id: number, budget: Budget): Promise<Reply>;
  protected abstract end(): Promise<void> | void;

  /** One HTTP exchange, which should hold the reply to `id`. */
  protected roundTrip(request: OutboundRequest, id: number | undefined, budget: Budget): Promise<Reply> {
    const { cutoff, maxBytes } = budget;
    return new Promise((resolve, reject) => {
      if (cutoff.reached) return reject(cutoff.fault(false));
      const reader: MessageReader = new MessageReader(this.wire, request, maxBytes, {
        onMessage: (message, bytes) => {
          if (id === undefined) return;
          if (message.method) return this.answerServer(message);
          if (message.id == null && message.error) {
            // An error without an id is about this exchange, but only a POST's is about the request.
            if (!message.jsonrpc || request.method !== 'POST') {
              return reader.fail(
                responseFault(this.wire, reader.status, reader.headers, stringifyJson(message)),
              );
            }
          } else if (idOf(message) !== id || !(message.error || 'result' in message)) return;
          reader.release();
          if (message.error) reject(rpcFault(this.wire, message.error, reader.status, reader.headers));
          else resolve({ result: message.result ?? null, bytes, headers: reader.headers });
        },
        onEndpoint: () => reader.fail(new Fault('unanswered', 'opened an HTTP+SSE stream', { sent: true })),
        onFault(fault) {
          fault.facts.retryAfterMs ??= reader.retryMs;
          reject(fault);
        },
      });
      cutoff.onCut = () => reader.fail(cutoff.fault(reader.sent));
      reader.start();
    });
  }

  /** As `roundTrip`, where a 2xx without a reply is enough. */
  protected deliver(
    request: OutboundRequest,
    id: number | undefined,
    budget: Budget,
  ): Promise<Reply | undefined> {
    return this.roundTrip(request, id, budget).catch((error: unknown) => {
      if (asFault(error).kind !== 'unanswered') throw error;
      return undefined;
    });
  }

  /** A request that only helps the server, so nothing depends on how it ends. */
  protected async courtesy(request: OutboundRequest): Promise<void> {
    if (this.#courtesiesInFlight >= maxCourtesiesInFlight) return;
    this.#courtesiesInFlight++;
    const cutoff = new Cutoff(courtesyTimeoutMs);
    await this.roundTrip(request, undefined, { cutoff, maxBytes: 64 * 1024 }).catch(() => {});
    cutoff.release();
    this.#courtesiesInFlight--;
  }

  /** We declare no capabilities, so a ping is the only request that a server may make of us. */
  protected answerServer({ id, method }: JsonObject): void {
    if (id == null || this.modern) return;
    const refusal = { error: { code: -32601, message: 'Method not found' } };
    this.#startCourtesy({ id, ...(method === 'ping' ? { result: {} } : refusal) });
  }

  #startCourtesy(message: object): void {
    void this.courtesy(this.post(stringifyJson({ jsonrpc: '2.0', ...message }), []));
  }
}

/** Some servers echo a numeric id as a string. */
export function idOf({ id }: JsonObject): number {
  return typeof id === 'number' || typeof id === 'string' ? Number(id) : Number.NaN;
}
