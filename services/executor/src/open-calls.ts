import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from './config.ts';
import { overloaded } from './refusals.ts';

type Limits = Pick<Settings, 'TOOLYARD_MAX_OPEN_CALLS' | 'TOOLYARD_MAX_OPEN_CALL_BYTES'>;

/** Every call that this process is working on, whether or not its caller still listens. It bounds their memory. */
export class OpenCalls {
  readonly #limits: Limits;
  #calls = 0;
  #bytes = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Throws `overloaded`, unless the work is `always` let in. Afterwards call `leave` with the same size. */
  enter(bytes: number, { always = false } = {}): void {
    if (!always) this.#assertRoom();
    this.#calls++;
    this.#bytes += bytes;
  }

  #assertRoom(): void {
    const { TOOLYARD_MAX_OPEN_CALLS: maxCalls, TOOLYARD_MAX_OPEN_CALL_BYTES: maxBytes } = this.#limits;
    if (this.#calls >= maxCalls) throw overloaded(`The executor has its limit of ${maxCalls} open calls.`);
    if (this.#bytes >= maxBytes)
      throw overloaded(`Open calls hold the limit of ${maxBytes} bytes of arguments.`);
  }

  leave(bytes: number): void {
    this.#calls--;
    this.#bytes -= bytes;
  }

  async drain(timeoutMs: number): Promise<void> {
    const deadline = performance.now() + timeoutMs;
    while (this.#calls > 0 && performance.now() < deadline) await sleep(10);
  }
}
