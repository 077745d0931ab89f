import type { Purges } from '@toolyard/erasure';
import type { Knex } from 'knex';
import { openStatuses, turnsTable } from './rows.ts';

const sessionsTable = 'orchestrator.sessions';
const rowsPerBatch = 200;

/** A running turn whose row is deleted stops at its next write. */
export function createPurges(db: Knex): Purges {
  async function deleteAll(table: string, doomed: Knex.QueryBuilder) {
    const batch = doomed.select('id').limit(rowsPerBatch);
    while ((await db(table).whereRaw('id = any(array?)', [batch]).delete()) === rowsPerBatch);
  }

  return {
    async erase({ tenant_id, user_id, created_at }) {
      const owner = user_id === undefined ? { tenant_id } : { tenant_id, user_id };
      const sessions = () => db(sessionsTable).where(owner).where('created_at', '<=', created_at);
      const later = () => db(sessionsTable).where(owner).where('created_at', '>', created_at);
      // What an erased conversation has added since goes too, even once its session is gone: it may quote the history.
      const isErased = (turns: Knex.QueryBuilder) =>
        void turns
          .where('created_at', '<=', created_at)
          .orWhereIn('session_id', sessions().select('id'))
          .orWhereRaw(`kind = 'chat' and session_id not in ?`, [later().select('id')]);
      await deleteAll(
        turnsTable,
        user_id === undefined ? db(turnsTable).where(owner) : db(turnsTable).where(owner).where(isErased),
      );
      await deleteAll(sessionsTable, sessions());
      if (user_id === undefined) await db('orchestrator.daily_tokens').where(owner).delete();
    },

    async expire(partner_id, before) {
      const old = (table: string) => db(table).where({ partner_id }).where('created_at', '<', before);
      await deleteAll(turnsTable, old(turnsTable).whereNotIn('status', openStatuses));
      await deleteAll(
        sessionsTable,
        old(sessionsTable).whereNotExists(db(turnsTable).whereRaw('session_id = sessions.id')),
      );
    },
  };
}
