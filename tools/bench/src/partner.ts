import { setTimeout as sleep } from 'node:timers/promises';
import { adminKey } from '@toolyard/testing/settings';
import { type Request, send, sendForJson } from './http.ts';
import type { Contender } from './measure.ts';
import type { Platform } from './rig.ts';

export const tokenOf = (merchant: number): string => `merchant-token-${merchant}`;

/** What the upstream says. It shows that the call went out with the right arguments and the right token. */
export const answerFor = (order: number, merchant = 0): string => `Order ${order} of shop ${merchant}.`;

const registration = (url: string, merchant: number) => ({
  label: 'Shop',
  url,
  auth_token: tokenOf(merchant),
  enable_tools: true,
});

export const importFile = (url: string, merchants: number): string =>
  Array.from({ length: merchants }, (_, n) =>
    JSON.stringify({ ref: `shop-${n}`, ...registration(url, n) }),
  ).join('\n');

export interface CallOptions {
  tool?: 'get_order' | 'place_order';
  merchants?: number;
  note?: string;
}

/** A partner whose merchants are numbered from 0. */
export class Partner {
  readonly platform: Platform;
  readonly id: string;
  readonly key: string;

  private constructor(platform: Platform, id: string, key: string) {
    this.platform = platform;
    this.id = id;
    this.key = key;
  }

  static async create(platform: Platform, limits?: object): Promise<Partner> {
    const admin = { origin: platform.origin, key: adminKey, path: '/api/v1/admin/partners/' };
    const body = { name: 'Benchmark', allowed_hosts: ['127.0.0.1'] };
    const { id, api_key } = await sendForJson<{ id: string; api_key: string }>({ ...admin, body });
    if (limits) await send({ ...admin, method: 'PATCH', path: `${admin.path}${id}/`, body: { limits } });
    return new Partner(platform, id, api_key);
  }

  static async withOneMerchant(platform: Platform, url: string, limits?: object): Promise<Partner> {
    const partner = await Partner.create(platform, limits);
    await partner.register(url);
    return partner;
  }

  request(path: string, body?: Request['body'], headers?: Request['headers']): Request {
    return { origin: this.platform.origin, key: this.key, path: `/api/v1/partner${path}`, body, headers };
  }

  async register(url: string, merchant = 0): Promise<void> {
    await send(
      this.request(`/tenants/shop-${merchant}/tools/`, registration(url, merchant)),
      'shop__get_order',
    );
  }

  async import(url: string, merchants: number): Promise<void> {
    type Job = { id: string; status: string; succeeded: number };
    const headers = { 'content-type': 'application/x-ndjson' };
    let job = await sendForJson<Job>(this.request('/imports/', importFile(url, merchants), headers));
    while (job.status !== 'completed') {
      await sleep(200);
      job = await sendForJson<Job>(this.request(`/imports/${job.id}/`));
    }
    if (job.succeeded !== merchants)
      throw new Error(`The import failed: ${JSON.stringify(job).slice(0, 500)}`);
  }

  /** Calls through HTTP, to each merchant in turn. */
  calls(name: string, { tool = 'get_order', merchants = 1, note }: CallOptions = {}): Contender {
    let turn = 0;
    return {
      name,
      pids: this.platform.pids,
      call: async (order) => {
        const merchant = turn++ % merchants;
        const body = { tool: `shop__${tool}`, arguments: { order_id: `${order}`, note } };
        await send(this.request(`/tenants/shop-${merchant}/invocations/`, body), answerFor(order, merchant));
      },
    };
  }
}
