import { ServiceError } from '@toolyard/service-error';
import { LRUCache } from 'lru-cache';
import { Pool } from 'undici';
import type { PrivateNetworks } from './addresses.ts';
import { Exchange, type OutboundRequest, type ResponseHeaders, type ResponseReader } from './exchange.ts';
import { guardedConnector, resolveAllowed } from './guard.ts';

const maxPools = 4096;
const maxConnectionsPerOrigin = 4096;

// A request written to a socket that the server is just closing would leave a write in doubt, so we close
// first: a second before the server's Keep-Alive hint or, without one, before gunicorn's two seconds.
const idleSockets = { keepAliveTimeout: 1500, keepAliveTimeoutThreshold: 1000, keepAliveMaxTimeout: 30_000 };

/** The one way out to tool servers and webhooks: shared pools per origin, behind the address guard. */
export class Egress {
  readonly #privateNetworks: PrivateNetworks;
  readonly #pools = new LRUCache<string, Pool>({
    max: maxPools,
    // Closing lets requests in flight finish, and fails only for a pool that is already destroyed.
    dispose: (pool) => void pool.close().catch(() => {}),
  });

  constructor(privateNetworks: PrivateNetworks) {
    this.#privateNetworks = privateNetworks;
  }

  /**
   * Tells a partner early what a connection would find: throws 400 `address_not_allowed`. A name that does
   * not resolve yet passes, since every connection is checked again.
   */
  async checkAddress(url: URL): Promise<void> {
    try {
      await resolveAllowed(url, this.#privateNetworks);
    } catch (error) {
      if (error instanceof ServiceError) throw error;
    }
  }

  /** A forbidden address reaches `reader.onError` as a ServiceError, 400 `address_not_allowed`. */
  send(request: OutboundRequest, reader: ResponseReader): Exchange {
    const exchange = new Exchange(this.#poolFor(request), request, reader);
    exchange.dispatch();
    return exchange;
  }

  /** Resolves with any status and discards the body. Rejects on a timeout, network error or forbidden address. */
  post(
    url: URL,
    { headers, body, timeoutMs }: { headers: Record<string, string>; body: string; timeoutMs: number },
  ): Promise<{ status: number; headers: ResponseHeaders }> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        exchange.abort();
        reject(new Error(`No answer came within ${timeoutMs} ms`));
      }, timeoutMs).unref();
      let unreadBytes = 64 * 1024;
      const exchange = this.send(
        { url, method: 'POST', headers: Object.entries(headers).flat(), body },
        {
          onResponse: (status, headers) => resolve({ status, headers }),
          onData(chunk) {
            // Draining a short body keeps the connection; a long one is not worth it.
            unreadBytes -= chunk.length;
            if (unreadBytes < 0) exchange.abort();
          },
          onEnd: () => clearTimeout(timer),
          onError(error) {
            clearTimeout(timer);
            reject(error);
          },
        },
      );
    });
  }

  /** Drops every connection, with any request still in flight. */
  async close(): Promise<void> {
    await Promise.all([...this.#pools.values()].map((pool) => pool.destroy()));
  }

  #poolFor({ url, standing }: OutboundRequest): Pool {
    const key = standing ? `standing ${url.origin}` : url.origin;
    let pool = this.#pools.get(key);
    if (!pool) {
      pool = new Pool(url.origin, {
        ...idleSockets,
        connect: guardedConnector(new URL(url.origin), this.#privateNetworks),
        connections: standing ? null : maxConnectionsPerOrigin,
        headersTimeout: 0,
        bodyTimeout: 0,
      });
      this.#pools.set(key, pool);
    }
    return pool;
  }
}
