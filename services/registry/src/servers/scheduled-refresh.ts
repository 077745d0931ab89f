import { Leases, type LeaseWorker, startLeaseWorker } from '@toolyard/postgres';
import { hasCode } from '@toolyard/service-error';
import type { Host } from '@toolyard/service-host';
import { Counter } from 'prom-client';
import { fairShare } from '../fair-share.ts';
import { getPartner } from '../partners/partner-store.ts';
import type { Parts } from '../parts.ts';
import { isServerFault, refreshServer } from './refresh-server.ts';
import { type ServerRow, takeTicket } from './server-store.ts';

const concurrency = 256;
const inFlightPerPartner = 8;

/** Refreshes each server when it comes due. Storing the outcome sets the next time and ends the lease. */
export function startScheduledRefresh(parts: Parts, host: Host): LeaseWorker {
  const { db, log } = parts;
  const refreshes = new Counter({
    name: 'toolyard_background_refreshes_total',
    help: 'Background refreshes of tool servers, by outcome.',
    labelNames: ['outcome'],
    registers: [host.metrics],
  });
  const leases = host.own(new Leases<ServerRow>(db, { table: 'registry.tool_servers', log }), (held) =>
    held.stop(),
  );
  const worker = startLeaseWorker(leases, {
    concurrency,
    where: fairShare(leases.table, 'partner', inFlightPerPartner),
    async run(server, { signal }) {
      const partner = await getPartner(db, server.partner_id);
      try {
        await refreshServer(
          parts,
          server,
          { cause: 'schedule', ticket: await takeTicket(db), partner },
          { signal },
        );
        refreshes.inc({ outcome: 'succeeded' });
      } catch (error) {
        if (isServerFault(error)) refreshes.inc({ outcome: 'failed' });
        else if (!signal.aborted && !hasCode(error, 'tool_server_not_found')) throw error;
      }
    },
  });
  return host.own(worker, () => worker.stop(0));
}
