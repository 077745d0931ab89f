import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Shop } from './shop.ts';
import { createShopServer } from './tools.ts';

export interface Storefront {
  /** The one URL of every merchant. */
  url: string;
  close(): Promise<void>;
}

// Only digests are kept, so neither a memory dump nor the time that a look-up takes gives a token away.
const digest = (token: string) => hash('sha256', token);

/** Serves every shop on one loopback URL. The bearer token alone says which shop a request is for. */
export async function startStorefront(shopsByToken: Record<string, Shop>, port = 0): Promise<Storefront> {
  const shops = new Map(Object.entries(shopsByToken).map(([token, shop]) => [digest(token), shop]));

  async function handle(request: IncomingMessage, response: ServerResponse) {
    if (request.url !== '/mcp') return response.writeHead(404).end();
    const [, token = ''] = /^Bearer (.+)$/i.exec(request.headers.authorization ?? '') ?? [];
    const shop = shops.get(digest(token));
    if (!shop) return response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
    if (request.method !== 'POST') return response.writeHead(405, { allow: 'POST' }).end();

    // With no sessions, nothing outlives a request: none can be used under another token, or lost in a deploy.
    const server = createShopServer(shop);
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: undefined,
      enableJsonResponse: true,
    });
    response.once('close', () => void server.close());
    await server.connect(transport);
    return transport.handleRequest(request, response);
  }

  const http = createServer((request, response) => {
    handle(request, response).catch((error: unknown) => {
      console.error(error);
      response.destroy();
    });
  });
  await once(http.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    async close() {
      await once(http.close(), 'close');
    },
  };
}
