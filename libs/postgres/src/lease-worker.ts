import type { ClaimOptions, Lease, Leases } from './leases.ts';
import { repeat } from './repeat.ts';

interface LeaseWorkerOptions<Row> extends ClaimOptions {
  concurrency: number;
  /** How soon work that another process made, or whose time has come, is noticed. 1 s by default. */
  pollMs?: number;
  /** Ends by releasing or deleting the row. If it throws instead, the row is claimed again when its lease expires. */
  run: (row: Row, lease: Lease) => Promise<unknown>;
}

export interface LeaseWorker {
  /** Looks for work now. Call it after committing a due row. */
  wake: () => void;
  /** Claims no more and waits for the running jobs. Those still running after `graceMs` have their signal aborted. */
  stop: (graceMs?: number) => Promise<void>;
}

export function startLeaseWorker<Row extends { id: string }>(
  leases: Leases<Row>,
  { concurrency, pollMs = 1000, run, ...claimOptions }: LeaseWorkerOptions<Row>,
): LeaseWorker {
  const { table, log } = leases;
  const jobs = new Map<Lease, Promise<void>>();

  const polling = repeat({ name: `claim ${table}`, everyMs: pollMs, log }, async () => {
    if (jobs.size >= concurrency) return;
    for (const { row, lease } of await leases.claim(concurrency - jobs.size, claimOptions)) {
      const job = work(row, lease).then(() => {
        lease.drop();
        jobs.delete(lease);
        polling.wake();
      });
      jobs.set(lease, job);
    }
  });

  async function work(row: Row, lease: Lease): Promise<void> {
    try {
      await run(row, lease);
    } catch (err) {
      log[lease.signal.aborted ? 'warn' : 'error']({ err, table, id: row.id }, 'A background job failed');
    }
  }

  return {
    wake: polling.wake,
    async stop(graceMs) {
      await polling.stop();
      const abort = (): void => jobs.forEach((_job, lease) => lease.lose());
      const timer = graceMs === undefined ? undefined : setTimeout(abort, graceMs);
      await Promise.all(jobs.values());
      clearTimeout(timer);
    },
  };
}
