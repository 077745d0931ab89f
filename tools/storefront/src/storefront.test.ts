import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { openSampleShops, sampleShopper, startStorefront } from './index.ts';

const storefront = await startStorefront(openSampleShops());
afterAll(() => storefront.close());

async function connect(token) {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(storefront.url), { requestInit }));
  onTestFinished(() => client.close());
  return (name, args, _meta = {}) => client.callTool({ name, arguments: args, _meta });
}

it('finds the merchant from the token alone', async () => {
  const search = async (token) =>
    (await (await connect(token))('search_products', { query: 'kettles' })).structuredContent;
  expect(await search('alder')).toEqual({
    products: [{ sku: 'ALD-KET-1', name: 'Copper kettle', price: 64 }],
  });
  expect(await search('birch')).toEqual({
    products: [{ sku: 'BIR-KET-1', name: 'Camping kettle', price: 22 }],
  });
  await expect(connect('cedar')).rejects.toMatchObject({ code: 401 });
});

it('places a cart once for each invocation id', async () => {
  const call = await connect('birch');
  const place = (id) =>
    call('place_cart', { sku: 'BIR-TNT-1', quantity: 3 }, { 'toolyard/invocation-id': id });
  expect(await place('first')).toEqual(await place('first'));
  expect((await call('check_stock', { sku: 'BIR-TNT-1' })).structuredContent).toMatchObject({ in_stock: 1 });
  expect(await place('second')).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('Only 1') }],
  });
});

it("keeps a shopper from another's order", async () => {
  const call = await connect('alder');
  const as = (user, name) => call(name, { order_id: '1001' }, { 'toolyard/user-id': user });
  expect(await as('shopper-2', 'get_order')).toMatchObject({ isError: true });
  expect(await as('shopper-2', 'refund_order')).toMatchObject({ isError: true });
  expect((await as(sampleShopper, 'refund_order')).structuredContent).toMatchObject({ status: 'refunded' });
});
