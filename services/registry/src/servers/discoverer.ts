import type { DiscoveryServiceDefinition } from '@toolyard/contracts';
import { checkUrl } from '@toolyard/egress';
import type { CallContext, Client } from '@toolyard/rpc';
import pLimit, { type LimitFunction } from 'p-limit';
import type { CatalogStore } from '../catalogs/catalog-store.ts';
import type { Discovery } from './findings.ts';

interface Inquiry {
  ticket: number;
  label: string;
  hash_label?: boolean;
  url: string;
  auth_token: string;
  allowed_hosts: string[];
  protocol_version?: string;
  transport?: string;
  /** Bulk work takes turns at each host. A partner who waits for the answer does not queue behind it. */
  bulk: boolean;
}

/** Asks a server for its tools, and turns them into a stored catalog. */
export class Discoverer {
  readonly #discovery: Client<typeof DiscoveryServiceDefinition>;
  readonly #catalogs: CatalogStore;
  readonly #perHost: number;
  readonly #hosts = new Map<string, { limit: LimitFunction; users: number }>();

  constructor(discovery: Client<typeof DiscoveryServiceDefinition>, catalogs: CatalogStore, perHost: number) {
    this.#discovery = discovery;
    this.#catalogs = catalogs;
    this.#perHost = perHost;
  }

  async discover(
    { ticket, label, hash_label = false, bulk, ...request }: Inquiry,
    context: CallContext,
  ): Promise<Discovery> {
    const { host } = checkUrl(request.url, request.allowed_hosts, 'tool server');
    const ask = async () => {
      const { tools_json, skipped, protocol_version, transport } = await this.#discovery.discoverTools(
        request,
        context,
      );
      const catalog = await this.#catalogs.store(
        {
          label,
          hash_label,
          tools_json,
          skipped_json: JSON.stringify(skipped),
        },
        context,
      );
      return { ticket, url: request.url, protocol_version, transport, catalog };
    };
    if (!bulk) return ask();

    const queue = this.#hosts.get(host) ?? { limit: pLimit(this.#perHost), users: 0 };
    this.#hosts.set(host, queue);
    queue.users++;
    try {
      return await queue.limit(ask);
    } finally {
      if (--queue.users === 0) this.#hosts.delete(host);
    }
  }
}
