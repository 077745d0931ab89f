import type { Knex } from 'knex';

/**
 * Narrows a claim so that each owner holds at most `share` leases: one whose work hangs then holds up nobody else.
 * `table` needs indexes on its owner with `due_at`, and on its owner where it is leased.
 */
export function fairShare(
  table: string,
  owner: 'partner' | 'webhook',
  share: number,
): (query: Knex.QueryBuilder) => void {
  const owned = `${table} where ${owner}_id = owners.id`;
  const withinShare = `id = any(array(
    select next.id from registry.${owner}s as owners cross join lateral (
      select id from ${owned} and due_at <= now() order by due_at
      limit greatest(0, ${share} - (select count(*) from ${owned} and lease_token is not null and due_at > now()))
    ) as next))`;
  return (query) => void query.whereRaw(withinShare);
}
