// The partner's side of a fault run, all of it through the HTTP API. Each method asks once.
import { adminKey } from '@toolyard/testing/settings';
import type { Balancer, Request } from './balancer.ts';
import { ledgerLabel, ledgerTools, qualified, tokenOf } from './ledger-server.ts';

export interface Receipt {
  id: string;
  tenant_ref: string;
  tool: string;
  status: string;
  attempts: number;
  arguments: { write: number };
  result: { content: { text: string }[] } | null;
  error: { code: string } | null;
}

export interface Turn {
  id: string;
  status: string;
  message: string;
  reply: string | null;
  invocations: Receipt[];
  error: { code: string } | null;
}

export interface Session {
  path: string;
  /** The end user's token, if the partner does not speak for them. */
  token?: string;
}

const writeTools = [ledgerTools.never, ledgerTools.transactional];
const userTokenTtlSeconds = 60;

export class Partner {
  readonly #balancer: Balancer;
  readonly #key: string;
  readonly #serverUrl: string;

  private constructor(balancer: Balancer, key: string, serverUrl: string) {
    this.#balancer = balancer;
    this.#key = key;
    this.#serverUrl = serverUrl;
  }

  static async onboard(balancer: Balancer, serverUrl: string, ownLimits?: object): Promise<Partner> {
    const admin = { path: '/api/v1/admin/partners/', key: adminKey };
    const { id, api_key } = await balancer.send<{ id: string; api_key: string }>({
      ...admin,
      method: 'POST',
      body: { name: 'Fault test', allowed_hosts: ['127.0.0.1'] },
    });
    const limits = { turns_per_user_minute: 1000, ...ownLimits };
    await balancer.send({ ...admin, method: 'PATCH', path: `${admin.path}${id}/`, body: { limits } });
    return new Partner(balancer, api_key, serverUrl);
  }

  async setWriteTimeout(timeout_ms: number): Promise<void> {
    for (const tool of writeTools)
      await this.#send('PUT', `/policies/${ledgerLabel}/${tool}/`, { body: { timeout_ms } });
  }

  register(merchant: string): Promise<void> {
    const body = {
      label: ledgerLabel,
      url: this.#serverUrl,
      auth_token: tokenOf(merchant),
      enable_tools: true,
    };
    return this.#send('POST', `/tenants/${merchant}/tools/`, { body });
  }

  remove(merchant: string): Promise<void> {
    return this.#send('DELETE', `/tenants/${merchant}/`);
  }

  read(merchant: string): Promise<Receipt> {
    return this.#send('POST', `/tenants/${merchant}/invocations/`, {
      body: { tool: qualified(ledgerTools['read-only']) },
    });
  }

  /** The write's number is its idempotency key. */
  write(write: number, merchant: string, tool: string): Promise<Receipt> {
    return this.#send('POST', `/tenants/${merchant}/invocations/`, {
      body: { tool, arguments: { write } },
      idempotencyKey: `write-${write}`,
    });
  }

  async createUserToken(merchant: string, user_id: string): Promise<string> {
    const body = { user_id, ttl_s: userTokenTtlSeconds };
    return (await this.#send<{ token: string }>('POST', `/tenants/${merchant}/tokens/`, { body })).token;
  }

  async openSession(merchant: string, user_id: string, token?: string): Promise<Session> {
    const path = `/tenants/${merchant}/sessions/`;
    const { id } = await this.#send<{ id: string }>('POST', path, { body: { user_id }, key: token });
    return { path: `${path}${id}/`, token };
  }

  /** The message is its own idempotency key. */
  say({ path, token }: Session, message: string, wait: boolean): Promise<Turn> {
    return this.#send('POST', `${path}turns/`, {
      body: { message, wait },
      key: token,
      idempotencyKey: message,
    });
  }

  turns({ path }: Session): Promise<Turn[]> {
    return this.#list(`${path}turns/?`);
  }

  /** Of writes only. */
  async receipts(): Promise<Receipt[]> {
    const tools = writeTools.map(qualified);
    return (
      await Promise.all(tools.map((tool) => this.#list<Receipt>(`/invocations/?tool=${tool}&`)))
    ).flat();
  }

  async #list<Item>(query: string): Promise<Item[]> {
    const items: Item[] = [];
    for (let cursor: string | null = ''; cursor !== null;) {
      const path: string = `${query}limit=100${cursor && `&cursor=${cursor}`}`;
      const page = await this.#send<{ data: Item[]; next_cursor: string | null }>('GET', path);
      items.push(...page.data);
      cursor = page.next_cursor;
    }
    return items;
  }

  #send<Body>(method: Request['method'], path: string, more: Partial<Request> = {}): Promise<Body> {
    return this.#balancer.send({
      ...more,
      method,
      path: `/api/v1/partner${path}`,
      key: more.key ?? this.#key,
    });
  }
}
