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
  /** The limit on how many run at once. */
  atOnce: number;
  serviceMs: number;
  next: () => Job;
}

// A quarter of the defaults, so that two cores can make the load as well as refuse it.
const callsAtOnce = 64;
const turnsAtOnce = 128;
const delayMs = 2000;
const aftermathMs = 12_000;

export function runOverload(run: {
  seed: number;
  seconds: number;
  database: TestDatabase;
}): Promise<Findings> {
  const settings = { TOOLYARD_MAX_RUNNING_TURNS: String(turnsAtOnce) };
  const limits = { calls_in_flight_per_host: callsAtOnce };
  return withRig(
    { ...run, settings, limits, merchants: 50, conduct: { faultRate: 0, delayMs } },
    async (rig) => {
      const { workload } = rig;
      const kinds: Work[] = [
        { name: 'reads', atOnce: callsAtOnce, serviceMs: delayMs, next: () => workload.read() },
        { name: 'writes', atOnce: callsAtOnce, serviceMs: delayMs, next: () => workload.write() },
        // Two steps of the model and a write.
        {
          name: 'turns',
          atOnce: turnsAtOnce,
          serviceMs: 3 * delayMs,
          next: () => workload.turn({ wait: true }),
        },
      ];
      const floods: Findings[] = [];
      for (const work of kinds) floods.push(judgeFlood(await flood(rig, work, run.seconds)));
      return combine(...floods, await workload.check());
    },
  );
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
