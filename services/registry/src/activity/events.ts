import type { EventReport } from '@toolyard/contracts';
import { rowSet } from '@toolyard/postgres';
import type { Knex } from 'knex';
import { v7 } from 'uuid';
import { type Origin, originColumns } from './origin.ts';

export type NewEvent = Origin & EventReport;

const columns = { ...originColumns, id: 'uuid', type: 'text', data_json: 'text' } as const;

/** The time in a UUIDv7. */
const millisecondsOf = (id: string) => Number.parseInt(id.replace('-', '').slice(0, 12), 16);

/**
 * Adds events to the feed and queues their deliveries. Do it late in a transaction: writers take turns from here
 * until they commit, so ids rise in the order of commits and a partner who polls `after` one skips none.
 */
export async function addEvents(trx: Knex.Transaction, events: NewEvent[]): Promise<void> {
  if (events.length === 0) return;
  await trx.raw(`select pg_advisory_xact_lock(hashtext('toolyard.registry.events'))`);
  const newest = await trx<{ id: string }>('registry.events').orderBy('id', 'desc').first('id');
  // Another replica's clock may be ahead of ours.
  const msecs = Math.max(Date.now(), newest ? millisecondsOf(newest.id) + 1 : 0);
  await trx.raw(
    `with added as (
       insert into registry.events (${Object.keys(columns).join()}) select * from ? returning id, partner_id, type
     )
     insert into registry.deliveries (webhook_id, event_id, event_type)
     select webhooks.id, added.id, added.type from added join registry.webhooks using (partner_id)
     where webhooks.events = '{}' or added.type = any(webhooks.events)
     for key share of webhooks`,
    [
      rowSet(
        trx,
        columns,
        events.map((event, seq) => ({ ...event, id: v7({ msecs, seq }) })),
      ),
    ],
  );
}
