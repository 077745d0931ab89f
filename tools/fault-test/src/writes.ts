// Writes at a misbehaving server, while the whole platform is killed again and again.
import type { TestDatabase } from '@toolyard/testing/database';
import { chance } from './chance.ts';
import { combine, type Findings } from './findings.ts';
import { type Rig, usualFaultRate, withRig } from './rig.ts';
import { faultsIn, insist, type Outcome, tryOnce } from './traffic.ts';
import type { Job } from './workload.ts';

export interface WritesRun {
  seed: number;
  writes: number;
  kills: number;
  /** A new one by default. */
  database?: TestDatabase;
  leaseMs?: number;
}

const writesAtOnce = 32;
const impatientRate = 0.25;

export function runWrites(run: WritesRun): Promise<Findings> {
  const { seed, database, leaseMs } = run;
  const settings = { TOOLYARD_INVOCATION_LEASE_MS: leaseMs?.toString() };
  const conduct = { faultRate: usualFaultRate, delayMs: 0 };
  return withRig({ seed, database, settings, conduct, merchants: 8, writeTimeoutMs: 1500 }, async (rig) => {
    const violations = faultsIn(await writeThroughKills(rig, run));
    return combine({ violations, tables: [rig.ledger.faults] }, await rig.workload.check());
  });
}

async function writeThroughKills({ workload, processes }: Rig, { seed, writes, kills }: WritesRun) {
  const outcomes: Outcome[] = [];
  const postponed: Job[] = [];
  let killed = 0;
  let restart: Promise<void> | undefined;

  const killIsDue = () =>
    killed < kills &&
    workload.writesMade >= ((killed + 0.25 + chance(seed, 'when', killed) / 2) * writes) / kills;

  async function killAndRestart() {
    killed++;
    await processes.kill();
    await processes.start();
    restart = undefined;
  }

  // Some clients ask again at once and meet their first request still running. The rest leave it to recovery.
  async function makeWrites() {
    while (workload.writesMade < writes) {
      if (!restart && killIsDue()) restart = killAndRestart();
      const isImpatient = chance(seed, 'impatient', workload.writesMade) < impatientRate;
      const write = workload.write();
      const outcome = await tryOnce(write);
      outcomes.push(outcome);
      if (outcome.refusals.length === 0) continue;
      if (isImpatient) outcomes.push(await insist(write));
      else postponed.push(write);
      await restart;
    }
  }

  const sideBySide = (work: () => Promise<void>) => Promise.all(Array.from({ length: writesAtOnce }, work));
  await sideBySide(makeWrites);
  await restart;
  if (killed < kills) throw new Error(`${writes} writes left time for only ${killed} kills.`);
  await sideBySide(async () => {
    while (postponed.length > 0) outcomes.push(await insist(postponed.pop()!));
  });
  return outcomes;
}
