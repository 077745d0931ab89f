import type { TestDatabase } from '@toolyard/testing/database';
import { type Processes, startProcesses } from '@toolyard/testing/processes';
import { compareLedgers, type Comparison } from './compare-ledgers.ts';
import { driveWrites } from './drive-writes.ts';
import { startLedgerServer } from './ledger-server.ts';
import { Partner } from './partner.ts';

export interface FaultRun {
  seed: number;
  writes: number;
  kills: number;
  /** A new one by default. */
  database?: TestDatabase;
  /** A process for each service, and copies of each. Both need a PostgreSQL server. */
  split?: boolean;
  replicas?: number;
  leaseMs?: number;
  /** What one kill does. By default: SIGKILL to every process, and a restart. */
  disrupt?: (processes: Processes, index: number) => Promise<void>;
}

const merchants = 8;

async function killEverything(processes: Processes): Promise<void> {
  await processes.kill();
  await processes.start();
}

/** Drives writes through real processes at a misbehaving server, and compares the two ledgers. */
export async function runFaults(run: FaultRun): Promise<Comparison & { faults: Record<string, number> }> {
  const { seed, writes, kills, database, split, replicas, leaseMs, disrupt = killEverything } = run;
  const ledger = await startLedgerServer(seed, merchants);
  let processes: Processes | undefined;
  try {
    const settings = { TOOLYARD_INVOCATION_LEASE_MS: leaseMs?.toString() };
    const running = (processes = await startProcesses({ database, split, replicas, settings }));
    const partner = await Partner.onboard(
      running.running('gateway').map(({ url }) => url),
      ledger,
    );
    const load = {
      seed,
      writes,
      merchants,
      disruptions: kills,
      disrupt: (index: number) => disrupt(running, index),
    };
    const acknowledged = await driveWrites(partner, load);
    const stored = await partner.receipts();
    return { ...compareLedgers({ effects: ledger.effects, acknowledged, stored }), faults: ledger.faults };
  } finally {
    await processes?.stop();
    await ledger.server.close();
  }
}
