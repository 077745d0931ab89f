import { relay } from '../baselines.ts';
import { compare, type Load } from '../measure.ts';
import { Partner } from '../partner.ts';
import { printTable, ratio, withSpread } from '../report.ts';
import type { Rig, UpstreamOptions } from '../rig.ts';

interface Input extends UpstreamOptions {
  note?: string;
  load?: Load;
}

const few: Load = { inFlight: 4, seconds: 2 };

const inputsByName: Record<string, Input> = {
  '5 tools': {},
  '2,000 tools': { tools: 2000 },
  'A result of 1 KB': { resultBytes: 1000 },
  'A result of 40 KB': { resultBytes: 40_000 },
  'A result of 400 KB': { resultBytes: 400_000, load: few },
  'A result of 4 MB': { resultBytes: 4_000_000, load: few },
  'Arguments of 10 KB': { note: 'Leave it with a neighbour. '.repeat(370) },
  'Arguments of 500 KB': { note: 'Leave it with a neighbour. '.repeat(18_500), load: few },
  'A server with sessions': { sessions: true },
  'Streamed replies': { streamed: true },
  '200 ms upstream, 2,000 in flight': { delayMs: 200, load: { inFlight: 2000, seconds: 4 } },
};

export async function inputs(rig: Rig): Promise<void> {
  const platform = await rig.startPlatform();
  const rows = [];
  for (const [name, { note, load = { inFlight: 32, seconds: 2 }, ...upstream }] of Object.entries(
    inputsByName,
  )) {
    const url = await rig.upstreamUrl(upstream);
    const partner = await Partner.withOneMerchant(platform, url, { calls_in_flight_per_host: 2000 });
    const contenders = [await relay(rig, 'sdk-relay', url, note), partner.calls(name, { note })];
    const [baseline, ours] = (await compare(contenders, load, 3)).map(({ cpuMicros }) => cpuMicros);
    rows.push([name, withSpread(baseline!), withSpread(ours!), ratio(ours!.median, baseline!.median)]);
  }
  printTable('A read, on other inputs', ['', 'SDK relay, µs', 'Toolyard, µs', 'Of the relay'], rows);
}
