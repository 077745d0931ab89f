// The partner's side of a fault run, all of it through the HTTP API.
import { adminKey } from '@toolyard/testing/settings';
import { type LedgerServer, ledgerTools } from './ledger-server.ts';

export interface Receipt {
  id: string;
  tenant_ref: string;
  status: string;
  attempts: number;
  arguments: { write: number };
  result: { content: { text: string }[] } | null;
  error: { code: string } | null;
}

const label = 'Ledger';
// Short, so that the server's silences end as timeouts soon.
const toolTimeoutMs = 1500;
const requestTimeoutMs = 60_000;

function request(url: string, key: string, method: string, body?: object, headers = {}): Promise<Response> {
  return fetch(url, {
    method,
    headers: {
      authorization: `Bearer ${key}`,
      ...(body && { 'content-type': 'application/json' }),
      ...headers,
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(requestTimeoutMs),
  });
}

async function bodyOf<Body>(response: Response): Promise<Body> {
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Body;
}

export class Partner {
  readonly #gateways: string[];
  readonly #key: string;
  #requests = 0;

  private constructor(gateways: string[], key: string) {
    this.#gateways = gateways;
    this.#key = key;
  }

  /** Registers each of the server's merchants as a tenant of the same name. Requests take the gateways in turn. */
  static async onboard(gateways: string[], { server }: LedgerServer): Promise<Partner> {
    const fields = { name: 'Fault test', allowed_hosts: ['127.0.0.1'] };
    const created = await request(`${gateways[0]}/api/v1/admin/partners/`, adminKey, 'POST', fields);
    const partner = new Partner(gateways, (await bodyOf<{ api_key: string }>(created)).api_key);
    for (const tool of Object.values(ledgerTools)) {
      await bodyOf(
        await partner.#request('PUT', `/policies/${label}/${tool}/`, { timeout_ms: toolTimeoutMs }),
      );
    }
    for (const [auth_token, merchant] of Object.entries(server.tokens)) {
      const registration = { label, url: server.url, auth_token, enable_tools: true };
      await bodyOf(await partner.#request('POST', `/tenants/${merchant}/tools/`, registration));
    }
    return partner;
  }

  /** Undefined when the platform is down or busy. The write's number is its idempotency key. */
  async write(write: number, merchant: string, tool: string): Promise<Receipt | undefined> {
    const call = { tool: `${label.toLowerCase()}__${tool}`, arguments: { write } };
    const headers = { 'idempotency-key': `write-${write}` };
    try {
      const response = await this.#request('POST', `/tenants/${merchant}/invocations/`, call, headers);
      if (response.status !== 429 && response.status !== 503) return await bodyOf<Receipt>(response);
      await response.body?.cancel();
    } catch (error) {
      // This is how fetch reports a connection that was refused or cut.
      if (!(error instanceof TypeError)) throw error;
    }
    return undefined;
  }

  async receipts(): Promise<Receipt[]> {
    const receipts: Receipt[] = [];
    for (let cursor: string | null = ''; cursor !== null;) {
      const path: string = `/invocations/?limit=200${cursor && `&cursor=${cursor}`}`;
      const page = await bodyOf<{ data: Receipt[]; next_cursor: string | null }>(
        await this.#request('GET', path),
      );
      receipts.push(...page.data);
      cursor = page.next_cursor;
    }
    return receipts;
  }

  #request(method: string, path: string, body?: object, headers?: object): Promise<Response> {
    const gateway = this.#gateways[this.#requests++ % this.#gateways.length];
    return request(`${gateway}/api/v1/partner${path}`, this.#key, method, body, headers);
  }
}
