// Everything that the registry forgets: what was erased, what is past retention, and its own bookkeeping.
import type { Purges } from '@toolyard/erasure';
import type { Knex } from 'knex';

const rowsPerStatement = 1000;

/** Deletes the rows that `query` finds or, given `changes` that make them stop matching, updates them. */
async function purge(query: Knex.QueryBuilder, changes?: object) {
  const some = query.clone().select('ctid').limit(rowsPerStatement).forUpdate().skipLocked();
  const batch = () => query.clone().whereRaw('ctid = any(array?)', [some]);
  let purged: number;
  do purged = await (changes ? batch().update(changes) : batch().delete());
  while (purged === rowsPerStatement);
}

export function registryPurges(db: Knex, historyDays: number): Purges {
  return {
    async erase({ tenant_id, user_id, created_at }) {
      const theirs = (table: string) =>
        user_id === undefined
          ? db(table).where({ tenant_id })
          : db(table).where({ tenant_id, user_id }).where('created_at', '<=', created_at);
      await purge(theirs('registry.events'));
      // Who did what stays on record, without what it was about.
      await purge(theirs('registry.audit_entries'), { tenant_id: null, user_id: null, detail_json: null });
      if (user_id === undefined) await purge(theirs('registry.usage'));
    },

    async expire(partner_id, before) {
      const older = (table: string, time: Date) =>
        db(table).where({ partner_id }).where('created_at', '<', time);
      const historyStart = new Date(Date.now() - historyDays * 86_400_000);
      await purge(older('registry.events', before));
      await purge(older('registry.jobs', before).where({ status: 'completed' }));
      await purge(older('registry.audit_entries', historyStart));
      await purge(
        db('registry.usage').where({ partner_id }).where('day', '<', historyStart.toISOString().slice(0, 10)),
      );
    },
  };
}

const spent: Record<string, string> = {
  changes: `created_at < now() - interval '5 minutes'`,
  keys: 'expires_at < now()',
  event_topics: 'expires_at < now()',
  // A sender that has been down for longer than this may have a batch counted twice, or bring back an erased event.
  report_batches: `created_at < now() - interval '3 days'`,
  erasures: `pending_followers = '{}' and created_at < now() - interval '3 days'`,
  deletions: `created_at < now() - interval '1 hour' and not exists (
    select from registry.jobs where partner_id = deletions.partner_id and due_at is not null
      and created_at <= deletions.created_at)`,
  jobs: `status = 'draft' and created_at < now() - interval '1 hour'`,
  catalogs: `used_at < now() - interval '1 hour'
    and not exists (select from registry.tool_servers where catalog_id = catalogs.id)`,
};

export async function sweep(db: Knex): Promise<void> {
  for (const [table, condition] of Object.entries(spent))
    await purge(db(`registry.${table}`).whereRaw(condition));
}
