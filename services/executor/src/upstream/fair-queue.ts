import type { Settings } from '../config.ts';
import { overloaded, rateLimited } from '../refusals.ts';

type Limits = Pick<Settings, 'TOOLYARD_MAX_QUEUED_CALLS_PER_HOST' | 'TOOLYARD_QUEUE_TIMEOUT_MS'>;

/** Ends the wait: with a slot, or else with this error. */
type Waiter = (refusal?: unknown) => void;

// Enough for a light tenant to find somebody heavier to displace.
const leastRoomInFlood = 16;

/**
 * The calls in flight to one host, shared among tenants. A freed slot goes to the waiting tenant that holds the
 * fewest, and the last eighth of the slots is kept for light users, so a flood of slow calls delays only its maker.
 */
export class FairQueue {
  inFlight = 0;
  queued = 0;
  readonly #limits: Limits;
  readonly #held = new Map<string, number>();
  /** In order of turn. */
  readonly #waiting = new Map<string, Waiter[]>();
  #slots = 0;
  #turnedAwayAt = -Infinity;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Takes one of `slots`, with no promise to wait for if one is free. Then call `release`, unless it refused. */
  acquire(tenant: string, slots: number, signal?: AbortSignal): Promise<void> | undefined {
    if (slots !== this.#slots) {
      this.#slots = slots;
      this.#dispatch();
    }
    if (this.#mayTake(tenant)) {
      this.#take(tenant);
      return undefined;
    }
    signal?.throwIfAborted();
    const room = this.#roomFor(tenant);
    if (this.queued >= room) this.#makeRoomFor(tenant, room);
    return this.#wait(tenant, signal);
  }

  release(tenant: string): void {
    const held = this.#held.get(tenant)!;
    if (held > 1) this.#held.set(tenant, held - 1);
    else this.#held.delete(tenant);
    this.inFlight--;
    this.#dispatch();
  }

  #mayTake(tenant: string): boolean {
    const free = this.#slots - this.inFlight;
    return free > this.#slots >> 3 || (this.#held.get(tenant) ?? 0) < free;
  }

  #take(tenant: string): void {
    this.#held.set(tenant, (this.#held.get(tenant) ?? 0) + 1);
    this.inFlight++;
  }

  #dispatch(): void {
    while (this.queued > 0) {
      const tenant = this.#lightestWaiting();
      if (!this.#mayTake(tenant)) return;
      const waiters = this.#waiting.get(tenant)!;
      this.#waiting.delete(tenant);
      this.#waiting.set(tenant, waiters);
      this.#take(tenant);
      waiters[0]!();
    }
  }

  #lightestWaiting(): string {
    let lightest = '';
    let fewest = Infinity;
    for (const tenant of this.#waiting.keys()) {
      const held = this.#held.get(tenant);
      if (held === undefined) return tenant;
      if (held < fewest) [lightest, fewest] = [tenant, held];
    }
    return lightest;
  }

  /**
   * A long queue takes a burst. In a flood it would only make every call wait, most of them to be refused in the
   * end, so then it holds one round of the slots. A tenant's first call may go beyond that, and displace nobody.
   */
  #roomFor(tenant: string): number {
    const { TOOLYARD_MAX_QUEUED_CALLS_PER_HOST: most, TOOLYARD_QUEUE_TIMEOUT_MS: timeoutMs } = this.#limits;
    if (performance.now() - this.#turnedAwayAt >= timeoutMs) return most;
    const round = Math.max(this.#slots, leastRoomInFlood);
    return Math.min(most, this.#waiting.has(tenant) ? round : round + (round >> 1));
  }

  /** A full queue turns away the newest call of the tenant that has most in it. */
  #makeRoomFor(tenant: string, room: number): void {
    this.#turnedAwayAt = performance.now();
    let longest: Waiter[] = [];
    for (const waiters of this.#waiting.values()) if (waiters.length > longest.length) longest = waiters;
    const own = this.#waiting.get(tenant)?.length ?? 0;
    const detail =
      `The tool server's host has its limit of ${this.#slots} calls in flight, ` +
      `and the limit of ${room} more are queued.`;
    if (longest.length <= own + 1) throw own > 0 ? rateLimited(detail) : overloaded(detail);
    longest.at(-1)!(rateLimited(detail));
  }

  #wait(tenant: string, signal: AbortSignal | undefined): Promise<void> {
    const waiters = this.#waiting.get(tenant) ?? [];
    this.#waiting.set(tenant, waiters);
    this.queued++;
    return new Promise((resolve, reject) => {
      const end: Waiter = (refusal) => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', giveUp);
        waiters.splice(waiters.indexOf(end), 1);
        if (waiters.length === 0) this.#waiting.delete(tenant);
        this.queued--;
        if (refusal) reject(refusal);
        else resolve();
      };
      const giveUp = () => end(signal!.reason);
      const timeoutMs = this.#limits.TOOLYARD_QUEUE_TIMEOUT_MS;
      const timeOut = () => {
        this.#turnedAwayAt = performance.now();
        end(
          overloaded(
            `The call waited the limit of ${timeoutMs} ms for one of the host's ${this.#slots} slots.`,
          ),
        );
      };
      const timer = setTimeout(timeOut, timeoutMs);
      signal?.addEventListener('abort', giveUp);
      waiters.push(end);
    });
  }
}
