import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { type Shop, ShopError } from './shop.ts';

/** Stands in for a payment provider, which confirms a refund some time after making it. */
const refundConfirmationMs = 300;

const sku = z.string().describe('A SKU from search_products, such as ALD-KET-1.');
const orderId = z.string().describe("The number on the shopper's receipt, such as 1001.");

// Who a call is for comes from the platform, in `_meta`, and never from an argument: a model writes those.
const platformMeta = z
  .object({ 'toolyard/user-id': z.string().optional(), 'toolyard/invocation-id': z.string().optional() })
  .default({})
  .transform((meta) => ({
    customerId: meta['toolyard/user-id'],
    invocationId: meta['toolyard/invocation-id'],
  }));

/** The tools of one shop. No tool takes a merchant's id, because the token has already chosen the shop. */
export function createShopServer(shop: Shop): McpServer {
  const server = new McpServer({ name: 'sample-storefront', version: '1.0.0' });

  server.registerTool(
    'search_products',
    {
      description:
        "Finds this shop's products by words in their names. Returns each one's SKU, name and price.",
      inputSchema: { query: z.string().min(1).describe('What the shopper is looking for, such as kettle.') },
      annotations: { readOnlyHint: true },
    },
    ({ query }) =>
      answer(() => ({ products: shop.search(query).map(({ in_stock, ...listing }) => listing) })),
  );

  server.registerTool(
    'check_stock',
    {
      description: 'Tells how many units of one product are in stock now.',
      inputSchema: { sku },
      annotations: { readOnlyHint: true },
    },
    ({ sku }) => answer(() => shop.product(sku)),
  );

  server.registerTool(
    'get_order',
    {
      description: "Tells where one of the shopper's orders is: placed, shipped or refunded, with its total.",
      inputSchema: { order_id: orderId },
      annotations: { readOnlyHint: true },
    },
    ({ order_id }, { _meta }) => answer(() => shop.order(order_id, platformMeta.parse(_meta).customerId)),
  );

  server.registerTool(
    'place_cart',
    {
      description:
        'Buys a product for the shopper and charges them. Returns the new order. Fails if stock is short.',
      inputSchema: { sku, quantity: z.number().int().min(1).max(99).default(1).describe('How many to buy.') },
      annotations: { readOnlyHint: false, destructiveHint: false },
      // A promise that `Shop.placeCart` keeps: the platform may now send a call again when its answer is lost.
      _meta: { 'toolyard/retry': 'transactional' },
    },
    (cart, { _meta }) => answer(() => shop.placeCart({ ...cart, ...platformMeta.parse(_meta) })),
  );

  server.registerTool(
    'refund_order',
    {
      description: "Refunds the whole of one of the shopper's orders. It cannot be undone.",
      inputSchema: { order_id: orderId },
      // The platform holds a destructive call until a person approves it.
      annotations: { readOnlyHint: false, destructiveHint: true },
    },
    async ({ order_id }, { _meta }) => {
      const result = answer(() => shop.refund(order_id, platformMeta.parse(_meta).customerId));
      await sleep(refundConfirmationMs);
      return result;
    },
  );

  return server;
}

/** A refusal is a result with `isError`, which the model reads. The SDK reports anything thrown the same way. */
function answer(work: () => object): CallToolResult {
  try {
    const value = { ...work() };
    return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: value };
  } catch (error) {
    if (!(error instanceof ShopError)) throw error;
    return { content: [{ type: 'text', text: error.message }], isError: true };
  }
}
