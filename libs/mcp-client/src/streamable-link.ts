import type { OutboundRequest } from '@toolyard/egress';
import { asFault, Fault } from './fault.ts';
import { Link, type Budget, type Reply } from './link.ts';

const defaultRetryMs = 100;
const minRetryMs = 10;
const maxFruitlessResumptions = 3;

/** Streamable HTTP: each reply comes in the response to its own POST. No standing stream is opened. */
export class StreamableLink extends Link {
  readonly transport = 'streamable-http';

  protected post(body: string, headers: string[]): OutboundRequest {
    return this.wire.post(body, this.#sessionHeaders().concat(headers));
  }

  protected awaitReply(request: OutboundRequest, id: number, budget: Budget): Promise<Reply> {
    return this.roundTrip(request, id, budget).catch((error: unknown) =>
      this.#resume(asFault(error), id, budget),
    );
  }

  protected async end(): Promise<void> {
    if (this.sessionId && this.alive)
      await this.courtesy(this.wire.bodiless('DELETE', this.#sessionHeaders()));
  }

  #sessionHeaders(): string[] {
    const headers = this.protocolVersion ? ['mcp-protocol-version', this.protocolVersion] : [];
    if (this.sessionId) headers.push('mcp-session-id', this.sessionId);
    return headers;
  }

  /** A GET with Last-Event-ID replays the rest of a broken stream, and runs nothing again. */
  async #resume(broken: Fault, id: number, budget: Budget): Promise<Reply> {
    let { lastEventId, retryAfterMs } = broken.facts;
    if (!lastEventId || this.modern) throw broken;
    let fruitless = 0;
    for (;;) {
      await budget.cutoff.sleep(Math.max(retryAfterMs ?? defaultRetryMs, minRetryMs), true);
      try {
        const headers = this.#sessionHeaders().concat('last-event-id', lastEventId);
        return await this.roundTrip(this.wire.bodiless('GET', headers), id, budget);
      } catch (error) {
        const fault = asFault(error);
        const { kind, facts } = fault;
        if (budget.cutoff.reached) throw budget.cutoff.fault(true);
        if (kind === 'too_large' || (kind === 'rejected' && facts.status === 200)) throw fault;
        retryAfterMs = facts.retryAfterMs ?? retryAfterMs;
        // A server that sets `retry` is being polled, and may well have nothing new.
        const polling = facts.streamEnded && retryAfterMs !== undefined;
        fruitless = polling || (facts.lastEventId ?? lastEventId) !== lastEventId ? 0 : fruitless + 1;
        lastEventId = facts.lastEventId || lastEventId;
        if (kind !== 'rejected' && fruitless < maxFruitlessResumptions) continue;
        // Whatever became of the GET, the request itself was accepted: its status must not read as a refusal.
        throw new Fault('network', `${broken.message}, and when asked to resume it ${fault.message}`, {
          sent: true,
        });
      }
    }
  }
}
