// Ten times what the platform can carry. The tool server and the model are slow, so that is known from its limits.
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestDatabase } from '@toolyard/testing/database';
import { combine, type Findings } from './findings.ts';
import { type Flood, judgeFlood, overloadFactor } from './judge-flood.ts';
import { watchMemory } from './memory.ts';
import { type Rig, withRig } from './rig.ts';
import { offer, tryOnce } from './traffic.ts';
import type { Job } from './workload.ts';

interface Work {
  name: string;
  /** The default limit on how many run at once. */
  atOnce: number;
  serviceMs: number;
  next: () => Job;
}

const delayMs = 3000;
const aftermathMs = 15_000;

export function runOverload(run: {
  seed: number;
  seconds: number;
  database: TestDatabase;
}): Promise<Findings> {
  return withRig({ ...run, merchants: 50, conduct: { faultRate: 0, delayMs } }, async (rig) => {
    const { workload } = rig;
    const kinds: Work[] = [
      { name: 'reads', atOnce: 256, serviceMs: delayMs, next: () => workload.read() },
      { name: 'writes', atOnce: 256, serviceMs: delayMs, next: () => workload.write() },
      // Two steps of the model and a write.
      { name: 'turns', atOnce: 512, serviceMs: 3 * delayMs, next: () => workload.turn({ wait: true }) },
    ];
    const floods: Findings[] = [];
    for (const work of kinds) floods.push(judgeFlood(await flood(rig, work, run.seconds)));
    return combine(...floods, await workload.check());
  });
}

async function flood(
  { processes }: Rig,
  { name, atOnce, serviceMs, next }: Work,
  seconds: number,
): Promise<Flood> {
  const capacity = (atOnce * 1000) / serviceMs;
  const startedAt = performance.now();
  const watching = watchMemory(processes.all[0]!, seconds);
  const flooding = offer([{ perSecond: capacity * overloadFactor, next }], tryOnce, watching);
  const memory = await watching;
  const endedAt = performance.now();
  const afterwards = await offer([{ perSecond: capacity / 4, next }], tryOnce, sleep(aftermathMs));
  return { name, capacity, serviceMs, startedAt, endedAt, memory, during: await flooding, afterwards };
}
