import { bookingsTable } from '@toolyard/builtin-tools';
import type { Purges } from '@toolyard/erasure';
import type { Knex } from 'knex';
import { invocationsTable } from './invocation-row.ts';
import type { ReadLog } from './read-log.ts';
import { denial, waitingStatuses } from './waits.ts';

const batchSize = 1000;
export const statsDays = 400;

// The receipt itself stays, so that an erasure cannot make a repeated idempotency key run its write again.
const personalColumns = {
  user_id: null,
  arguments_json: null,
  result_json: null,
  error_detail: null,
  note: null,
  request_digest: null,
};

export function purges(db: Knex, readLog: ReadLog): Purges {
  return {
    async erase({ tenant_id, user_id, created_at }) {
      await readLog.flush();
      const owner = user_id === undefined ? { tenant_id } : { tenant_id, user_id };
      const owned = (table: string) => {
        const query = db(table).where(owner);
        // A deleted tenant's id never returns, so even what was stored just after its deletion goes.
        return user_id === undefined ? query : query.where('created_at', '<=', created_at);
      };
      const inBatches = async (table: string, change: (batch: Knex.QueryBuilder) => Promise<number>) => {
        const next = () =>
          db(table).whereRaw('ctid = any(array?)', [owned(table).select('ctid').limit(batchSize)]);
        while ((await change(next())) > 0);
      };

      await inBatches(bookingsTable, (batch) => batch.delete());
      if (user_id === undefined) return inBatches(invocationsTable, (batch) => batch.delete());
      await owned(invocationsTable)
        .whereIn('status', waitingStatuses)
        .update(denial('user_erased', 'The user was erased.'));
      await inBatches(invocationsTable, (batch) => batch.update(personalColumns));
    },

    async expire(partner_id, before) {
      await expireInvocations(db, partner_id, before);
      await db('executor.hourly_stats')
        .where({ partner_id })
        .whereRaw(`hour < now() - interval '${statsDays} days'`)
        .delete();
    },
  };
}

/** Walks the partner's oldest rows, as ids sort by time, and stops at the first batch that reaches recent ones. */
async function expireInvocations(db: Knex, partner_id: string, before: Date): Promise<void> {
  for (let after = '00000000-0000-0000-0000-000000000000'; ;) {
    const oldest: { id: string; created_at: Date }[] = await db(invocationsTable)
      .select('id', 'created_at')
      .where({ partner_id })
      .where('id', '>', after)
      .orderBy('id')
      .limit(batchSize);
    const old = oldest.filter(({ created_at }) => created_at < before).map(({ id }) => id);
    if (old.length === 0) return;
    await db(invocationsTable)
      .whereRaw('id = any(?)', [old])
      .whereIn('status', ['succeeded', 'failed', 'denied'])
      .delete();
    after = oldest.at(-1)!.id;
  }
}
