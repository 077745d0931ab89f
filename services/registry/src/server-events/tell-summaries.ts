import type { Knex } from 'knex';
import { addEvents, type NewEvent } from '../activity/events.ts';
import type { ServerRow } from '../servers/server-store.ts';
import { healthEventType, toServerEvent } from './server-event.ts';

/**
 * Tells of the servers whose health changed too soon after others', in one event for each host and status: once
 * the host has been calm for a minute, or else after a quarter of an hour.
 */
export async function tellSummaries(db: Knex): Promise<void> {
  const hosts = await db('registry.tool_servers')
    .whereNotNull('untold_since')
    .groupBy('partner_id', 'host')
    .havingRaw(
      `max(status_changed_at) < now() - interval '1 minute' or min(untold_since) < now() - interval '15 minutes'`,
    )
    .select<Pick<ServerRow, 'partner_id' | 'host'>[]>('partner_id', 'host');

  for (const { partner_id, host } of hosts) {
    await db.transaction(async (trx) => {
      const { rows } = await trx.raw<{ rows: (ServerRow & { affected_tenants: number })[] }>(
        `with told as (
           update registry.tool_servers set untold_since = null where id = any(array(
             select id from registry.tool_servers where partner_id = ? and host = ? and untold_since is not null
             for no key update skip locked))
           returning id, tenant_id, status
         )
         select tool_servers.*, affected_tenants from registry.tool_servers join (
           select (array_agg(id))[1] as id, count(distinct tenant_id) as affected_tenants from told group by status
         ) as summaries using (id) order by status`,
        [partner_id, host],
      );
      const events: NewEvent[] = [];
      for (const { affected_tenants, ...server } of rows)
        events.push(await toServerEvent(trx, { type: healthEventType(server), server, affected_tenants }));
      await addEvents(trx, events);
    });
  }
}
