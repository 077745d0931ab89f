import { Fault } from './fault.ts';

/**
 * Ends a sequence of steps when time runs out or the caller gives up. It costs one timer, where
 * `AbortSignal.timeout` and `AbortSignal.any` would cost a good part of a whole call.
 */
export class Cutoff {
  /** Set by the step in progress, to stop itself. */
  onCut: (() => void) | undefined;
  #reason: 'timeout' | 'cancelled' | undefined;
  readonly #timeoutMs: number;
  readonly #timer: NodeJS.Timeout;
  readonly #signal: AbortSignal | undefined;

  constructor(timeoutMs: number, signal?: AbortSignal) {
    this.#timeoutMs = timeoutMs;
    this.#timer = setTimeout(() => this.#cut('timeout'), timeoutMs);
    this.#signal = signal;
    if (signal?.aborted) this.#reason = 'cancelled';
    else if (timeoutMs <= 0) this.#reason = 'timeout';
    signal?.addEventListener('abort', this);
  }

  get reached(): boolean {
    return this.#reason !== undefined;
  }

  fault(sent: boolean): Fault {
    if (this.#reason === 'cancelled') return new Fault('cancelled', 'was cancelled', { sent });
    const what = sent ? 'did not answer' : 'could not be reached';
    return new Fault('timeout', `${what} within the limit of ${Math.round(this.#timeoutMs)} ms`, { sent });
  }

  /** Stops waiting for `work` at the cutoff, and leaves it running. */
  race<T>(work: Promise<T>, sent: boolean): Promise<T> {
    return new Promise((resolve, reject) => {
      this.onCut = () => reject(this.fault(sent));
      if (this.reached) this.onCut();
      work.then(resolve, reject);
    });
  }

  async sleep(delayMs: number, sent: boolean): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    try {
      await this.race(
        new Promise((wake) => (timer = setTimeout(wake, Math.min(delayMs, this.#timeoutMs)))),
        sent,
      );
    } finally {
      clearTimeout(timer);
    }
  }

  /** Runs one step under a shorter limit of its own. */
  async within<T>(timeoutMs: number, step: (cutoff: Cutoff) => Promise<T>): Promise<T> {
    if (this.reached) throw this.fault(false);
    const inner = new Cutoff(timeoutMs);
    this.onCut = () => inner.#cut('cancelled');
    try {
      return await step(inner);
    } catch (error) {
      throw this.reached && error instanceof Fault ? this.fault(error.facts.sent).at(error.step) : error;
    } finally {
      inner.release();
    }
  }

  release(): void {
    clearTimeout(this.#timer);
    this.#signal?.removeEventListener('abort', this);
  }

  /** The signal's listener. */
  handleEvent(): void {
    this.#cut('cancelled');
  }

  #cut(reason: 'timeout' | 'cancelled'): void {
    this.#reason ??= reason;
    this.onCut?.();
  }
}
