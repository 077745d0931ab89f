import type { Settings } from '../config.ts';

type Limits = Pick<Settings, 'TOOLYARD_BREAKER_FAILURES' | 'TOOLYARD_BREAKER_PAUSE_MS'>;

// Fewer tenants than this could all be failing for reasons of their own.
const tenantsThatProveAnOutage = 3;

/**
 * Pauses calls to a host after a streak of attempts that it did not answer. Any answer ends the streak, a 401 or a
 * tool's error too. While the streak could be one merchant's own trouble, it pauses only the tenants in it.
 */
export class Breaker {
  readonly #limits: Limits;
  readonly #failingTenants = new Set<string>();
  // Tenants outside the streak have a probe of their own, or busy ones that fail would keep them locked out.
  readonly #nextProbeAt = { failing: 0, others: 0 };
  #failures = 0;
  #wholeHost = false;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  get isOpen(): boolean {
    return this.#failures >= this.#limits.TOOLYARD_BREAKER_FAILURES;
  }

  /** How long the tenant must wait, or 0 if its call may go. One call goes after each pause, as a probe. */
  admit(tenant: string): number {
    if (!this.isOpen) return 0;
    const group = this.#failingTenants.has(tenant) ? 'failing' : 'others';
    if (group === 'others' && !this.#wholeHost) return 0;
    const waitMs = this.#nextProbeAt[group] - performance.now();
    if (waitMs > 0) return waitMs;
    this.#nextProbeAt[group] = this.#endOfPause();
    return 0;
  }

  answered(): void {
    if (this.#failures === 0) return;
    this.#failures = 0;
    this.#wholeHost = false;
    this.#failingTenants.clear();
  }

  /** A connection that cannot be made carries no token, so it says the same for every tenant. */
  failed(tenant: string, { noConnection }: { noConnection: boolean }): void {
    this.#failingTenants.add(tenant);
    this.#wholeHost ||= noConnection || this.#failingTenants.size >= tenantsThatProveAnOutage;
    if (++this.#failures === this.#limits.TOOLYARD_BREAKER_FAILURES) {
      this.#nextProbeAt.failing = this.#nextProbeAt.others = this.#endOfPause();
    }
  }

  #endOfPause(): number {
    return performance.now() + this.#limits.TOOLYARD_BREAKER_PAUSE_MS;
  }
}
