import type { Dispatcher } from 'undici';

export type ResponseHeaders = Record<string, string | string[] | undefined>;

export interface OutboundRequest {
  url: URL;
  method: 'GET' | 'POST' | 'DELETE';
  /** Names and values, alternating. */
  headers: string[];
  body?: string | undefined;
  /** The response stays open indefinitely, so it must not take a connection that other requests wait for. */
  standing?: boolean;
}

/** Gets one `onEnd` or one `onError`, unless the exchange is aborted first. */
export interface ResponseReader {
  /** Also gets a redirect that was not followed. */
  onResponse(status: number, headers: ResponseHeaders): void;
  onData(chunk: Buffer): void;
  onEnd(): void;
  onError(error: Error): void;
}

const maxRedirects = 5;

/** One request, through any same-origin 307 and 308 redirects. It has no timeout: its owner aborts it. */
export class Exchange implements Dispatcher.DispatchHandler {
  /** False for as long as the server cannot have acted on the request. */
  sent = false;
  readonly #pool: Dispatcher;
  readonly #request: OutboundRequest;
  readonly #reader: ResponseReader;
  #url: URL;
  #controller: Dispatcher.DispatchController | undefined;
  #redirects = 0;
  #redirecting = false;
  #over = false;

  constructor(pool: Dispatcher, request: OutboundRequest, reader: ResponseReader) {
    this.#pool = pool;
    this.#request = request;
    this.#reader = reader;
    this.#url = request.url;
  }

  /** Closes the connection, or keeps a request that is still queued from ever being written. */
  abort(): void {
    if (this.#over) return;
    this.#over = true;
    this.#controller?.abort(new Error('Aborted'));
  }

  dispatch(): void {
    const { method, headers, body } = this.#request;
    this.#pool.dispatch({ path: this.#url.pathname + this.#url.search, method, headers, body }, this);
  }

  // undici calls this on an open connection, just before it writes the first byte.
  onRequestStart(controller: Dispatcher.DispatchController): void {
    // A second start would be undici replaying the request on a new connection, which may repeat a write.
    if (this.#over || this.sent) return controller.abort(new Error('The connection was lost'));
    this.#controller = controller;
    this.sent = true;
  }

  onResponseStart(_controller: unknown, status: number, headers: ResponseHeaders): void {
    if (status < 200) return;
    if ((status === 307 || status === 308) && this.#redirects < maxRedirects) {
      const target = typeof headers.location === 'string' && URL.parse(headers.location, this.#url.href);
      if (target && target.origin === this.#url.origin && target.protocol === this.#url.protocol) {
        this.#url = target;
        this.#redirecting = true;
        this.sent = false;
        return;
      }
    }
    this.#reader.onResponse(status, headers);
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    if (!this.#redirecting && !this.#over) this.#reader.onData(chunk);
  }

  onResponseEnd(): void {
    if (this.#over) return;
    if (this.#redirecting) {
      this.#redirecting = false;
      this.#redirects++;
      this.#controller = undefined;
      return this.dispatch();
    }
    this.#over = true;
    this.#reader.onEnd();
  }

  onResponseError(_controller: unknown, error: Error): void {
    if (this.#over) return;
    this.#over = true;
    this.#reader.onError(error);
  }
}
