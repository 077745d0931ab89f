import type { DiscoveryServiceDefinition } from '@toolyard/contracts';
import { checkUrl } from '@toolyard/egress';
import type { CallContext, Client } from '@toolyard/rpc';
import pLimit, { type LimitFunction } from 'p-limit';
import type { CatalogStore } from '../catalogs/catalog-store.ts';
import type { PartnerRow } from '../partners/partner-store.ts';
import type { Discovery } from './findings.ts';

interface Inquiry {
  ticket: number;
  label: string;
  hash_label?: boolean;
  url: string;
  auth_token: string;
  partner: PartnerRow;
  protocol_version?: string;
  transport?: string;
  /** A partner's bulk work takes turns at each host. A caller who waits for the answer does not queue behind it. */
  bulk: boolean;
}

/** Asks a server for its tools, and turns them into a stored catalog. */
export class Discoverer {
  readonly #discovery: Client<typeof DiscoveryServiceDefinition>;
  readonly #catalogs: CatalogStore;
  readonly #perHost: number;
  readonly #queues = new Map<string, { limit: LimitFunction; users: number }>();

  constructor(discovery: Client<typeof DiscoveryServiceDefinition>, catalogs: CatalogStore, perHost: number) {
    this.#discovery = discovery;
    this.#catalogs = catalogs;
    this.#perHost = perHost;
  }

  async discover(
    { ticket, label, hash_label = false, bulk, partner, ...endpoint }: Inquiry,
    context: CallContext,
  ): Promise<Discovery> {
    const { allowed_hosts } = partner;
    const { host } = checkUrl(endpoint.url, allowed_hosts, 'tool server');
    const ask = async () => {
      const { tools_json, skipped, protocol_version, transport } = await this.#discovery.discoverTools(
        { ...endpoint, allowed_hosts },
        context,
      );
      const catalog = await this.#catalogs.store(
        { label, hash_label, tools_json, skipped_json: JSON.stringify(skipped) },
        context,
      );
      return { ticket, url: endpoint.url, protocol_version, transport, catalog };
    };
    if (!bulk) return ask();

    const key = partner.id + host;
    const queue = this.#queues.get(key) ?? { limit: pLimit(this.#perHost), users: 0 };
    this.#queues.set(key, queue);
    queue.users++;
    try {
      return await queue.limit(ask);
    } finally {
      if (--queue.users === 0) this.#queues.delete(key);
    }
  }
}
