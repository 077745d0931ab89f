// CORS. Only a user token works from a page on another origin, and only from one that its partner lists.
import type { ChangeFeed } from '@toolyard/registry-cache';
import { ServiceError } from '@toolyard/service-error';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Clients } from '../clients.ts';
import type { Principal, PrincipalKind } from './principal.ts';

const exposedHeaders = 'retry-after, x-request-id, x-session-id, x-turn-id, x-vercel-ai-ui-message-stream';
/** A preflight needs no key, so strangers must not be able to have the registry asked more often than this. */
const trustListForMs = 1000;

export const originNotAllowed = (): ServiceError =>
  new ServiceError(
    403,
    'origin_not_allowed',
    "This page's origin is not among the partner's `allowed_origins`.",
  );

export class BrowserOrigins {
  readonly #partners: Clients['partners'];
  #listed: { origins: Promise<Set<string>>; until: number } | undefined;

  constructor(partners: Clients['partners'], feed: ChangeFeed) {
    this.#partners = partners;
    const forget = () => (this.#listed = undefined);
    feed.subscribe({
      changed: ({ tenant_ref, keys }) => tenant_ref === undefined && !keys && forget(),
      reset: forget,
    });
  }

  /** A preflight names no partner, so it passes for an origin that any lists. `check` then decides. */
  async preflight({ headers }: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { origin = '', 'access-control-request-headers': asked = 'authorization' } = headers;
    reply.header('vary', 'origin, access-control-request-headers');
    if (!(await this.#listedOrigins()).has(origin)) throw originNotAllowed();
    return reply
      .code(204)
      .header('access-control-allow-origin', origin)
      .header('access-control-allow-methods', 'GET, POST')
      .header('access-control-allow-headers', asked)
      .header('access-control-max-age', 600)
      .send();
  }

  /** For a request that has an `Origin`. The gateway's own pages need no listing. */
  check({ kind, allowedOrigins }: Principal, { headers }: FastifyRequest, reply: FastifyReply): void {
    if (kind !== 'user') return;
    const { origin = '', host } = headers;
    if (allowedOrigins.has(origin)) share(reply, origin);
    else if (headers['sec-fetch-site'] !== 'same-origin' && origin !== `http://${host}`)
      throw originNotAllowed();
  }

  /** Lets a page see that its token has expired, which it could not otherwise tell from an outage. */
  showRefusal({ headers }: FastifyRequest, reply: FastifyReply, access: PrincipalKind[] | 'anyone'): void {
    if (headers.origin !== undefined && access.includes('user')) share(reply, headers.origin);
  }

  #listedOrigins() {
    if (!this.#listed || this.#listed.until < Date.now()) {
      const listed = (this.#listed = { origins: this.#readOrigins(), until: Infinity });
      const expire = () => (listed.until = Date.now() + trustListForMs);
      listed.origins.then(expire, expire);
    }
    return this.#listed.origins;
  }

  async #readOrigins() {
    const origins = new Set<string>();
    let cursor: string | undefined;
    do {
      const page = await this.#partners.listPartners({ limit: 200, cursor });
      for (const origin of page.data.flatMap((partner) => partner.allowed_origins)) origins.add(origin);
      cursor = page.next_cursor;
    } while (cursor);
    return origins;
  }
}

function share(reply: FastifyReply, origin: string) {
  reply.headers({
    vary: 'origin',
    'access-control-allow-origin': origin,
    'access-control-expose-headers': exposedHeaders,
  });
}
