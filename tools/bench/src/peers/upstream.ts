// A tool server that does nothing but echo. Its URL's query says how it behaves: see `UpstreamOptions`.
import { setTimeout as sleep } from 'node:timers/promises';
import type { UpstreamOptions } from '../rig.ts';
import { listenForParent, sendEvents, sendJson } from './listen.ts';

interface Message {
  id?: number | string;
  method: string;
  params: { arguments: { order_id: string } };
}

const orderSchema = {
  type: 'object',
  properties: {
    order_id: { type: 'string', description: 'The number on the receipt.' },
    note: { type: 'string' },
  },
  required: ['order_id'],
};

function listTools(count: number, edition: string) {
  const tool = (
    name: string,
    description: string,
    readOnlyHint: boolean,
    inputSchema: object = orderSchema,
  ) => ({
    name,
    description: `${description} ${edition}`.trim(),
    inputSchema,
    annotations: { readOnlyHint, destructiveHint: false },
  });
  const report = (index: number) =>
    tool(
      `report_${index}`,
      `Totals ledger ${index} by day. Pass the first day, and read the rows in turn.`,
      true,
      {
        type: 'object',
        properties: {
          [`since_${index}`]: { type: 'string', description: `The first day of ledger ${index}.` },
        },
      },
    );
  return [
    tool('get_order', 'Tells where an order is.', true),
    tool('place_order', 'Places an order.', false),
    ...Array.from({ length: count - 2 }, (_, index) => report(index)),
  ];
}

const behaviours = new Map<string, UpstreamOptions & { rows: string }>();
function behaviourAt(url: string) {
  if (!behaviours.has(url)) {
    const options = JSON.parse(decodeURIComponent(url.split('?')[1] ?? '{}')) as UpstreamOptions;
    const row = '{"sku":"KET-1","name":"Bouilloire émaillée","price":64},';
    const rows = row.repeat((options.resultBytes ?? 0) / (Buffer.byteLength(JSON.stringify(row)) - 2));
    behaviours.set(url, { ...options, rows });
  }
  return behaviours.get(url)!;
}

listenForParent(async (body, request, response) => {
  if (request.method !== 'POST') return response.writeHead(405).end();
  const { tools = 5, ownCatalog, sessions, streamed, delayMs, rows } = behaviourAt(request.url!);
  const token = request.headers.authorization?.slice('Bearer '.length) ?? '';
  const { id, method, params } = JSON.parse(body) as Message;
  const reply = (outcome: object) =>
    streamed
      ? sendEvents(response, [{ jsonrpc: '2.0', id, ...outcome }])
      : sendJson(response, { jsonrpc: '2.0', id, ...outcome });

  if (id === undefined) return response.writeHead(202).end();
  if (method === 'initialize') {
    if (sessions) response.setHeader('mcp-session-id', crypto.randomUUID());
    const serverInfo = { name: 'upstream', version: '1' };
    return reply({ result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } });
  }
  const merchant = token.split('-').at(-1)!;
  if (method === 'tools/list')
    return reply({ result: { tools: listTools(tools, ownCatalog ? `Shop ${merchant}.` : '') } });
  if (method !== 'tools/call') return reply({ error: { code: -32_601, message: 'Method not found' } });
  if (delayMs) await sleep(delayMs);
  const text = `Order ${params.arguments.order_id} of shop ${merchant}.${rows}`;
  return reply({ result: { content: [{ type: 'text', text }] } });
});
