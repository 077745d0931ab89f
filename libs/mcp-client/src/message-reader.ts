import { StringDecoder } from 'node:string_decoder';
import type { Exchange, OutboundRequest, ResponseHeaders, ResponseReader } from '@toolyard/egress';
import { isJsonObject, type JsonObject } from '@toolyard/json';
import { createParser, type EventSourceMessage, type EventSourceParser } from 'eventsource-parser';
import { header, networkFault, responseFault } from './describe-response.ts';
import { Fault } from './fault.ts';
import { parsePayload } from './parse-payload.ts';
import { formatBytes } from './settings.ts';
import type { Wire } from './wire.ts';

export interface MessageListener {
  onMessage(message: JsonObject, bytes: number): void;
  /** The `endpoint` event of HTTP+SSE. */
  onEndpoint(uri: string): void;
  /** The response is over. Not called once the reader is released. */
  onFault(fault: Fault): void;
}

const maxErrorBytes = 64 * 1024;
/** How many times the size of one message a reply stream may carry, notifications included. */
const streamAllowance = 4;
const lingerMs = 250;

/** Sends one HTTP request, and reads the JSON-RPC messages of its JSON or event-stream response. */
export class MessageReader implements ResponseReader {
  status = 0;
  headers: ResponseHeaders = {};
  /** How long the server asks us to wait before resuming its stream. */
  retryMs: number | undefined;
  readonly #wire: Wire;
  readonly #request: OutboundRequest;
  readonly #maxBytes: number;
  #listener: MessageListener | undefined;
  #exchange: Exchange | undefined;
  #bytes = 0;
  #chunks: Buffer[] = [];
  #events: { parser: EventSourceParser; decoder: StringDecoder } | undefined;
  #lastEventId: string | undefined;
  #lastData = '';
  #ended = false;
  #linger: NodeJS.Timeout | undefined;

  constructor(wire: Wire, request: OutboundRequest, maxBytes: number, listener: MessageListener) {
    this.#wire = wire;
    this.#request = request;
    this.#maxBytes = maxBytes;
    this.#listener = listener;
  }

  get sent(): boolean {
    return this.#exchange?.sent ?? false;
  }

  start(): void {
    this.#exchange = this.#wire.egress.send(this.#request, this);
  }

  /** Stops listening. A stream gets a moment to end by itself, which keeps its connection for the next call. */
  release(): void {
    this.#listener = undefined;
    if (!this.#ended) this.#linger = setTimeout(() => this.#exchange?.abort(), lingerMs).unref();
  }

  fail(fault: Fault): void {
    const listener = this.#listener;
    this.#listener = undefined;
    this.#exchange?.abort();
    listener?.onFault(fault);
  }

  onResponse(status: number, headers: ResponseHeaders): void {
    this.status = status;
    this.headers = headers;
  }

  onData(chunk: Buffer): void {
    if (!this.#listener) return;
    if (this.#bytes === 0 && this.status < 300 && this.#startsEventStream(chunk)) {
      this.#readEvents();
      if (chunk[0] === 0xef) chunk = chunk.subarray(3); // A byte order mark.
    }
    this.#bytes += chunk.length;
    if (this.#events) {
      this.#events.parser.feed(this.#events.decoder.write(chunk));
      if (this.#bytes > this.#maxBytes * streamAllowance && !this.#request.standing) this.#failTooLarge();
      return;
    }
    this.#chunks.push(chunk);
    if (this.status >= 300 && this.#bytes > maxErrorBytes) this.onEnd();
    else if (this.status < 300 && this.#bytes > this.#maxBytes) this.#failTooLarge();
  }

  onEnd(): void {
    this.#ended = true;
    clearTimeout(this.#linger);
    if (!this.#listener) return;
    if (this.#events) return this.#endEvents(this.#events.parser);
    const only = this.#chunks.length === 1 ? this.#chunks[0] : undefined;
    const body = (only ?? Buffer.concat(this.#chunks)).toString().trimStart();
    if (this.status < 300) this.#deliver(body, this.#bytes);
    if (this.#listener) this.fail(responseFault(this.#wire, this.status, this.headers, body));
  }

  onError(error: Error): void {
    // An error status stands even if its body breaks off.
    if (this.status >= 300 || !this.#listener) return this.onEnd();
    const fault = networkFault(this.#wire, error, this.sent);
    fault.facts.lastEventId = this.#lastEventId;
    this.fail(fault);
  }

  // Servers mislabel both ways, so the first bytes count for more than the content type.
  #startsEventStream(chunk: Buffer): boolean {
    if (chunk[0] === 0x7b || chunk[0] === 0x5b) return false;
    const labelled = /^text\/event-stream/i.test(header(this.headers, 'content-type') ?? '');
    return labelled || /^(event|data|id):/.test(chunk.toString('latin1', 0, 6));
  }

  #readEvents(): void {
    const parser = createParser({
      maxBufferSize: this.#maxBytes + 1024,
      onEvent: (event) => this.#onEvent(event),
      onRetry: (retryMs) => (this.retryMs = retryMs),
      onError: ({ type }) => type === 'max-buffer-size-exceeded' && this.#failTooLarge(),
    });
    this.#events = { parser, decoder: new StringDecoder() };
  }

  #onEvent({ event = 'message', id, data }: EventSourceMessage): void {
    if (id !== undefined) this.#lastEventId = id;
    if (event === 'endpoint') return this.#listener?.onEndpoint(data);
    const bytes = Buffer.byteLength(data);
    if (bytes > this.#maxBytes) return this.#failTooLarge();
    if (bytes < maxErrorBytes && !this.#request.standing) this.#lastData = data;
    if (data) this.#deliver(data, bytes);
  }

  #endEvents(parser: EventSourceParser): void {
    // The last event may lack its blank line. If it is also cut short, its id must not count as seen.
    const lastEventId = this.#lastEventId;
    parser.feed('\n\n');
    if (!this.#listener) return;
    const { said } = responseFault(this.#wire, this.status, this.headers, this.#lastData).facts;
    const message = `ended its event stream without a reply to the request${said && `, after "${said}"`}`;
    const facts = { sent: true, status: this.status, said, streamEnded: true, lastEventId };
    this.fail(new Fault('unanswered', message, facts));
  }

  #deliver(text: string, bytes: number): void {
    const payload = text ? parsePayload(text) : undefined;
    for (const message of Array.isArray(payload) ? payload : [payload]) {
      if (isJsonObject(message)) this.#listener?.onMessage(message, bytes);
    }
  }

  #failTooLarge(): void {
    const message = `sent more than the limit of ${formatBytes(this.#maxBytes)}`;
    this.fail(new Fault('too_large', message, { sent: true }));
  }
}
