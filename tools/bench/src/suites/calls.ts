import { writeFile } from 'node:fs/promises';
import { ExecutorServiceDefinition } from '@toolyard/contracts';
import { GrpcChannel } from '@toolyard/rpc';
import { callerToken } from '@toolyard/testing/settings';
import { direct, mcpHub, relay } from '../baselines.ts';
import { drawCosts } from '../chart.ts';
import { send } from '../http.ts';
import { compare, type Contender } from '../measure.ts';
import { answerFor, Partner } from '../partner.ts';
import { figure, printCosts, printTable, withSpread } from '../report.ts';
import type { Rig } from '../rig.ts';

export interface CallsOptions {
  /** The path of mcp-hub's program. */
  mcpHub?: string;
  /** Where to write an SVG chart. */
  chart?: string;
}

function throughMcp(partner: Partner): Contender {
  const headers = { accept: 'application/json, text/event-stream', 'mcp-protocol-version': '2025-06-18' };
  return {
    name: 'Toolyard: a read through MCP',
    pids: partner.platform.pids,
    async call(order) {
      const params = { name: 'shop__get_order', arguments: { order_id: `${order}` } };
      const body = { jsonrpc: '2.0', id: order, method: 'tools/call', params };
      await send(partner.request('/tenants/shop-0/mcp', body, headers), answerFor(order));
    },
  };
}

function throughGrpc(rig: Rig, { platform, id }: Partner): Contender {
  const channel = new GrpcChannel({ address: platform.processes.all[0]!.grpcAddress, token: callerToken });
  rig.atEnd(() => channel.close());
  const executor = channel.client(ExecutorServiceDefinition);
  return {
    name: 'Toolyard: a read through gRPC',
    pids: platform.pids,
    async call(order) {
      const { invocation } = await executor.invoke({
        partner_id: id,
        tenant_ref: 'shop-0',
        tool: 'shop__get_order',
        arguments_json: `{"order_id":"${order}"}`,
      });
      if (!invocation?.result_json?.includes(answerFor(order))) throw new Error(JSON.stringify(invocation));
    },
  };
}

export async function calls(rig: Rig, options: CallsOptions): Promise<void> {
  const url = await rig.upstreamUrl();
  const partner = await Partner.withOneMerchant(await rig.startPlatform(), url);
  const sdkRelay = await relay(rig, 'sdk-relay', url);
  const read = partner.calls('Toolyard: a read');
  const costs = await compare(
    [
      sdkRelay,
      ...(options.mcpHub ? [await mcpHub(rig, options.mcpHub, url)] : []),
      await relay(rig, 'bare-relay', url),
      read,
      partner.calls('Toolyard: a durable write', { tool: 'place_order' }),
      throughMcp(partner),
      throughGrpc(rig, partner),
    ],
    { inFlight: 32, seconds: 3 },
  );
  printCosts('A call, with 32 in flight', costs);
  if (options.chart) await writeFile(options.chart, drawCosts(costs));

  const latencies = await compare([direct(url), sdkRelay, read], { inFlight: 1, seconds: 1 });
  const floor = latencies[0]!.medianMs.median;
  printTable(
    'One call at a time',
    ['', 'Median, ms', 'Added, ms'],
    latencies.map(({ name, medianMs }) => [name, withSpread(medianMs), figure(medianMs.median - floor)]),
  );
}

export async function split(rig: Rig): Promise<void> {
  const url = await rig.upstreamUrl();
  const partner = await Partner.withOneMerchant(await rig.startPlatform({ split: true }), url);
  const contenders = [
    await relay(rig, 'sdk-relay', url),
    partner.calls('Toolyard: a read'),
    partner.calls('Toolyard: a durable write', { tool: 'place_order' }),
  ];
  printCosts(
    'Six processes and a PostgreSQL server',
    await compare(contenders, { inFlight: 32, seconds: 3 }),
  );
}
