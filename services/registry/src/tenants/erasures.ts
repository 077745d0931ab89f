import type { Erasure } from '@toolyard/contracts';
import { isId, newId } from '@toolyard/postgres';
import { invalidRequest } from '@toolyard/service-error';
import type { Knex } from 'knex';

const followers = ['registry', 'executor', 'orchestrator'];
const erasuresPerList = 100;

export async function addErasure(db: Knex, tenant_id: string, user_id?: string): Promise<string> {
  const id = newId();
  await db('registry.erasures').insert({ id, tenant_id, user_id, pending_followers: followers });
  return id;
}

function pendingFor(db: Knex, follower: string) {
  if (!followers.includes(follower))
    throw invalidRequest('follower', `must be one of ${followers.join(', ')}`);
  return db('registry.erasures').whereRaw(`pending_followers <> '{}' and ? = any(pending_followers)`, [
    follower,
  ]);
}

export async function listErasures(db: Knex, follower: string): Promise<Erasure[]> {
  const rows: Erasure[] = await pendingFor(db, follower)
    .select('id', 'tenant_id', 'user_id', 'created_at')
    // An end user's is promised within seconds, so it does not wait behind a fleet's deletion.
    .orderByRaw('user_id is null, id')
    .limit(erasuresPerList);
  return rows.map((row) => ({ ...row, user_id: row.user_id ?? undefined }));
}

export async function acknowledgeErasures(db: Knex, follower: string, ids: string[]): Promise<void> {
  await pendingFor(db, follower)
    .whereIn('id', ids.filter(isId))
    .update({ pending_followers: db.raw('array_remove(pending_followers, ?)', [follower]) });
}
