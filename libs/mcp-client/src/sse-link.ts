import type { OutboundRequest } from '@toolyard/egress';
import type { JsonObject } from '@toolyard/json';
import { rpcFault } from './describe-response.ts';
import { Fault } from './fault.ts';
import { idOf, Link, type Budget, type Reply } from './link.ts';
import { MessageReader } from './message-reader.ts';

/** HTTP+SSE: requests are posted to an address that the server names, and every reply comes on one stream. */
export class SseLink extends Link {
  readonly transport = 'http+sse';
  /** Whether an `endpoint` event came, which proves that this is the server's transport. */
  spokeSse = false;
  readonly #waiting = new Map<number, (outcome: Reply | Fault) => void>();
  #stream: MessageReader | undefined;
  #postUrl: URL | undefined;

  /** Opens the stream and waits for its `endpoint` event. */
  open({ cutoff, maxBytes }: Budget): Promise<this> {
    const { url, redactor } = this.wire;
    return new Promise((resolve, reject) => {
      if (cutoff.reached) return reject(cutoff.fault(false));
      const request = { ...this.wire.bodiless('GET', []), standing: true };
      const stream: MessageReader = new MessageReader(this.wire, request, maxBytes, {
        onMessage: (message, bytes) => this.#onMessage(message, bytes),
        onEndpoint: (uri) => {
          this.spokeSse = true;
          const target = URL.parse(uri, url.href);
          if (target?.origin !== url.origin) {
            const message = `named an address outside its origin for messages: ${redactor.quote(uri)}`;
            return stream.fail(new Fault('unanswered', message, { sent: true }));
          }
          this.#postUrl = target;
          // The address is the session: a 404 from it means what a 404 for a session id does.
          this.sessionId = uri;
          resolve(this);
        },
        onFault: (fault) => {
          this.alive = false;
          reject(fault.at('the HTTP+SSE stream'));
          for (const settle of this.#waiting.values())
            settle(new Fault(fault.kind, fault.message, { sent: true }));
        },
      });
      this.#stream = stream;
      cutoff.onCut = () => stream.fail(cutoff.fault(stream.sent));
      stream.start();
    });
  }

  protected post(body: string, headers: string[]): OutboundRequest {
    return this.wire.post(body, headers, this.#postUrl);
  }

  protected async awaitReply(request: OutboundRequest, id: number, budget: Budget): Promise<Reply> {
    if (!this.alive) throw new Fault('network', 'closed its event stream', { sent: false });
    let early: Reply | Fault | undefined;
    const streamed = new Promise<Reply | Fault>((resolve) => {
      this.#waiting.set(id, (outcome) => resolve((early ??= outcome)));
    });
    try {
      const outcome =
        (await this.deliver(request, id, budget)) ?? early ?? (await budget.cutoff.race(streamed, true));
      if (outcome instanceof Fault) throw outcome;
      return outcome;
    } catch (error) {
      // A result that arrived stands, whatever then became of the POST.
      if (early && !(early instanceof Fault)) return early;
      throw error;
    } finally {
      this.#waiting.delete(id);
    }
  }

  protected end(): void {
    this.#stream?.fail(new Fault('cancelled', 'was cancelled', { sent: true }));
  }

  #onMessage(message: JsonObject, bytes: number): void {
    if (message.method) return this.answerServer(message);
    const settle = this.#waiting.get(idOf(message));
    if (message.error) settle?.(rpcFault(this.wire, message.error));
    else settle?.({ result: message.result ?? null, bytes, headers: {} });
  }
}
