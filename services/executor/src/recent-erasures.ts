import type { Erasure } from '@toolyard/contracts';
import { lastIdAt } from '@toolyard/postgres';
import { LRUCache } from 'lru-cache';
import type { InvocationRow } from './store/invocation-row.ts';

// Longer than a call can wait for a slot and then run.
const rememberMs = 15 * 60_000;

/** A purge reaches only stored rows. This covers the calls that had none yet: slow plain reads, and queued ones. */
export class RecentErasures {
  readonly #erasedAt = new LRUCache<string, Date>({ max: 20_000, ttl: rememberMs, ttlAutopurge: true });

  add({ tenant_id, user_id, created_at }: Erasure & { created_at: Date }): void {
    const key = user_id === undefined ? tenant_id : `${tenant_id} ${user_id}`;
    if (created_at > (this.#erasedAt.get(key) ?? 0)) this.#erasedAt.set(key, created_at);
  }

  /** Which of the call's owners has been erased since it or its turn was made, if either. */
  covering({ tenant_id, user_id, turn_id, created_at }: InvocationRow): 'tenant' | 'user' | undefined {
    if (this.#erasedAt.size === 0) return undefined;
    if (this.#erasedAt.has(tenant_id)) return 'tenant';
    const erasedAt = user_id && this.#erasedAt.get(`${tenant_id} ${user_id}`);
    if (!erasedAt) return undefined;
    return created_at <= erasedAt || (turn_id && turn_id <= lastIdAt(erasedAt)) ? 'user' : undefined;
  }
}
