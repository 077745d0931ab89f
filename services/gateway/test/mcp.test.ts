import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { type HttpClient, httpClient, ok } from '@toolyard/testing/http';
import { textResult } from '@toolyard/testing/tool-server';
import { describe, expect, it, onTestFinished } from 'vitest';
import { refusal, startWorld } from './world.ts';

const { openShop } = await startWorld();
const info = { name: 'agent', version: '1' };

describe.each([
  ['1.x', () => new OlderClient(info), OlderTransport, '2025-11-25'],
  ['2.x', () => new Client(info), StreamableHTTPClientTransport, '2025-11-25'],
  [
    '2.x, negotiating',
    () => new Client(info, { versionNegotiation: { mode: 'auto' } }),
    StreamableHTTPClientTransport,
    '2026-07-28',
  ],
] as const)('the official client %s', (_name, createClient, Transport, revision) => {
  async function connect(tenant: HttpClient, keyFields?: object) {
    const { api_key } = ok(await tenant.post('/keys/', keyFields), 201);
    const transport = new Transport(new URL(`${tenant.url}/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${api_key}` } },
    });
    const client = createClient() as Client;
    await client.connect(transport as StreamableHTTPClientTransport);
    onTestFinished(() => client.close());
    expect(transport.protocolVersion).toBe(revision);
    return client;
  }

  it("lists the enabled tools, and calls one for the key's user", async () => {
    const { tenant, server, registration } = await openShop({
      onCall: () => ({ ...textResult('Shipped.'), structuredContent: { days: 2 } }),
    });
    ok(await tenant.patch(`/tools/${registration.id}/tools/place_cart/`, { enabled: false }));
    const client = await connect(tenant, { user_id: 'ana' });
    expect(
      (await client.listTools()).tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]),
    ).toEqual([
      ['storefront__get_order', true],
      ['storefront__refund_order', false],
      ['storefront__search_products', true],
      ['time_in_zone', true],
    ]);
    const result = await client.callTool({
      name: 'storefront__get_order',
      arguments: {},
      _meta: { 'toolyard/user-id': 'bo' },
    });
    expect(result).toMatchObject({ ...textResult('Shipped.'), structuredContent: { days: 2 } });
    expect(result.isError).toBeUndefined();
    expect(server.calls.map(({ meta }) => meta['toolyard/user-id'])).toEqual(['ana']);
  });

  it('is told of bad arguments, an approval and a write in doubt as results, and of an unknown tool as an error', async () => {
    const { tenant, server } = await openShop({ onCall: (_call, respond) => respond.drop() });
    const client = await connect(tenant);
    const failureOf = async (name: string) => {
      const { isError, content } = await client.callTool({ name: `storefront__${name}`, arguments: {} });
      expect(isError).toBe(true);
      return JSON.stringify(content);
    };
    const idWith = async (status: string) =>
      ok(await tenant.get(`/invocations/?status=${status}`)).data[0].id;
    expect(await failureOf('search_products')).toContain('query is required');
    expect(await failureOf('refund_order')).toContain(await idWith('awaiting_approval'));
    expect(await failureOf('place_cart')).toContain(await idWith('unknown'));
    await expect(failureOf('nothing')).rejects.toMatchObject({ code: -32_602 });
    expect(server.calls.map(({ name }) => name)).toEqual(['place_cart']);
  });
});

describe('the endpoint', () => {
  const call = (id: number, name: string, params?: object) => ({
    jsonrpc: '2.0',
    id,
    method: 'tools/call',
    params: { name: `storefront__${name}`, ...params },
  });

  it('keeps the digits of a 64-bit id, both ways', async () => {
    const { tenant } = await openShop({
      onCall: ({ arguments: given }) => ({ content: [], structuredContent: given }),
    });
    const given = { id: 9_007_199_254_740_993n };
    expect(
      ok(await tenant.post('/mcp', call(1, 'get_order', { arguments: given }))).result.structuredContent,
    ).toEqual(given);
  });

  it('lets a partner key name the user, and repeat a write safely', async () => {
    const { tenant, server } = await openShop();
    const send = () =>
      tenant.post('/mcp', call(1, 'place_cart', { _meta: { 'toolyard/user-id': 'bo' } }), {
        'idempotency-key': 'cart-1',
      });
    expect(ok(await send())).toEqual(ok(await send()));
    expect(server.calls.map(({ meta }) => meta['toolyard/user-id'])).toEqual(['bo']);
  });

  it('runs each write of a keyed batch once, even two that are alike', async () => {
    const { tenant, server } = await openShop();
    const send = () =>
      tenant.post('/mcp', [call(1, 'place_cart'), call(2, 'place_cart')], { 'idempotency-key': 'carts' });
    expect(ok(await send())).toEqual(ok(await send()));
    expect(server.calls).toHaveLength(2);
  });

  it('answers a batch in order, up to its limit', async () => {
    const { tenant } = await openShop();
    const notice = { jsonrpc: '2.0', method: 'notifications/initialized' };
    expect(ok(await tenant.post('/mcp', [call(1, 'nothing'), notice, call(2, 'get_order')]))).toMatchObject([
      { id: 1, error: { code: -32_602 } },
      { id: 2, result: textResult('get_order at north') },
    ]);
    expect((await tenant.post('/mcp', [notice])).status).toBe(202);
    const tooMany = Array.from({ length: 21 }, (_, id) => call(id, 'get_order'));
    expect(ok(await tenant.post('/mcp', tooMany), 400).error.message).toContain('20');
  });

  it('runs nothing whose headers disagree with its body', async () => {
    const { tenant, server } = await openShop();
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    const headers = {
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': 'storefront__get_order',
    };
    expect(ok(await tenant.post('/mcp', call(1, 'place_cart', { _meta }), headers), 400).error.code).toBe(
      -32_020,
    );
    expect(server.calls).toEqual([]);
  });

  it('refuses what is not JSON-RPC, a standing stream, a foreign page and an unknown tenant', async () => {
    const { partner, tenant } = await openShop();
    expect(ok(await tenant.post('/mcp', '{'), 400).error.code).toBe(-32_700);
    expect(ok(await tenant.post('/mcp', { method: 'ping' }), 400).error.code).toBe(-32_600);
    expect((await tenant.get('/mcp')).status).toBe(405);
    expect(
      refusal(await tenant.post('/mcp', call(1, 'get_order'), { origin: 'https://elsewhere.example' })),
    ).toEqual([403, 'origin_not_allowed']);
    const initialize = {
      jsonrpc: '2.0',
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-03-26' },
    };
    expect(refusal(await partner.tenant('shop-2').post('/mcp', initialize))).toEqual([
      404,
      'tenant_not_found',
    ]);
    expect((await httpClient(tenant.url).post('/mcp', initialize)).headers.get('www-authenticate')).toBe(
      'Bearer',
    );
  });
});
