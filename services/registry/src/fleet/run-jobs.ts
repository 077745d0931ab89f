import { setMaxListeners } from 'node:events';
import type { LineError } from '@toolyard/contracts';
import {
  isDatabaseUnavailable,
  type Lease,
  Leases,
  type LeaseWorker,
  startLeaseWorker,
} from '@toolyard/postgres';
import { internal } from '@toolyard/rpc';
import { hasCode, ServiceError } from '@toolyard/service-error';
import type { Host } from '@toolyard/service-host';
import { Counter } from 'prom-client';
import { fairShare } from '../fair-share.ts';
import { getPartner, type PartnerRow } from '../partners/partner-store.ts';
import type { Parts } from '../parts.ts';
import { notFound } from '../requests.ts';
import type { Registration } from '../servers/findings.ts';
import { refreshServer } from '../servers/refresh-server.ts';
import { type ServerRow, takeTicket } from '../servers/server-store.ts';
import { addLineErrors, type JobRow, type LineRow } from './job-store.ts';

interface Round {
  partner: PartnerRow;
  ticket: number;
  signal: AbortSignal;
}

const concurrentJobs = 64;
const jobsPerPartner = 2;
const linesPerRound = 100;

/** The platform's own trouble is no fault of a line, which is tried again. */
const isPassing = (error: unknown) =>
  isDatabaseUnavailable(error) ||
  hasCode(error, 'unavailable', 'overloaded', 'cancelled', 'deadline_exceeded');

async function registerLines({ discoverer, keyring, servers }: Parts, lines: LineRow[], round: Round) {
  const { partner, ticket, signal } = round;
  const discoveries = lines.map(async (line): Promise<Registration> => {
    const fields = { label: line.label!, auth_token: keyring.open('job_lines', line.id, line.auth_token!) };
    const discovery = await discoverer.discover(
      { ...fields, url: line.url!, ticket, partner, bulk: true },
      { signal },
    );
    const enable_tools = line.enable_tools ?? undefined;
    return {
      kind: 'registered',
      ...fields,
      partner_id: partner.id,
      tenant_ref: line.ref,
      enable_tools,
      ticket: line.ticket,
      discovery,
    };
  });
  // Stored together, they share one commit and keep the file's order.
  await Promise.allSettled(discoveries);
  return Promise.allSettled(discoveries.map(async (registration) => servers.store(await registration)));
}

async function refreshLines(parts: Parts, lines: LineRow[], { partner, ticket, signal }: Round) {
  const rows = await parts.db<ServerRow>('registry.tool_servers').whereIn(
    'id',
    lines.map(({ server_id }) => server_id!),
  );
  return Promise.allSettled(
    lines.map(async ({ server_id, url }) => {
      const server = rows.find(({ id }) => id === server_id);
      if (!server) throw notFound('tool server');
      return refreshServer(
        parts,
        server,
        { cause: 'job', ticket, partner, url: url ?? undefined },
        { signal },
      );
    }),
  );
}

/**
 * Does a job's next lines and gives up its lease, so that jobs take turns. After a crash the lines are done
 * again, which changes nothing. Answers with the counts that it added.
 */
async function runRound(parts: Parts, job: JobRow, lease: Lease): Promise<Record<string, number>> {
  const { db, log } = parts;
  const { id: job_id, partner_id } = job;
  const lines = await db<LineRow>('registry.job_lines')
    .where('job_id', job_id)
    .orderBy('line')
    .limit(linesPerRound);
  const partner = await getPartner(db, partner_id);
  const round = { partner, ticket: await takeTicket(db), signal: lease.signal };
  setMaxListeners(0, lease.signal);
  const outcomes = await (lines[0]?.server_id ? refreshLines : registerLines)(parts, lines, round);

  const errors = outcomes.flatMap((outcome, index): LineError[] => {
    if (outcome.status === 'fulfilled') return [];
    lease.signal.throwIfAborted();
    if (isPassing(outcome.reason)) throw outcome.reason;
    const { line, ref } = lines[index]!;
    if (!(outcome.reason instanceof ServiceError))
      log.error({ err: outcome.reason, job_id, line }, "A job's line failed");
    const { code, message } =
      outcome.reason instanceof ServiceError ? outcome.reason : internal(outcome.reason);
    return [{ line, ref, code, detail: message }];
  });
  const added = { succeeded: lines.length - errors.length, failed: errors.length };
  return db.transaction(async (trx) => {
    const counts = { succeeded: job.succeeded + added.succeeded, failed: job.failed + added.failed };
    const next =
      counts.succeeded + counts.failed < job.total ? { due_at: trx.fn.now() } : { status: 'completed' };
    if (!(await lease.release(trx, { ...counts, ...next }))) return {};
    await addLineErrors(trx, job_id, errors);
    await trx('registry.job_lines')
      .whereIn(
        'id',
        lines.map(({ id }) => id),
      )
      .delete();
    return added;
  });
}

export function startJobs(parts: Parts, host: Host): LeaseWorker {
  const { db, log } = parts;
  const linesDone = new Counter({
    name: 'toolyard_job_lines_total',
    help: 'Merchants that imports and fleet refreshes have reached, by outcome.',
    labelNames: ['outcome'],
    registers: [host.metrics],
  });
  const leases = host.own(new Leases<JobRow>(db, { table: 'registry.jobs', log }), (held) => held.stop());
  const worker = startLeaseWorker(leases, {
    concurrency: concurrentJobs,
    where: fairShare(leases.table, 'partner', jobsPerPartner),
    async run(job, lease) {
      try {
        for (const [outcome, count] of Object.entries(await runRound(parts, job, lease)))
          linesDone.inc({ outcome }, count);
      } catch (error) {
        if (!host.stopping.aborted) throw error;
        await lease.release(db, { due_at: db.fn.now() });
      }
    },
  });
  return host.own(worker, () => worker.stop(0));
}
