// What a partner was last told about something that many merchants share, and so whether more of it is news.
import { rowSet } from '@toolyard/postgres';
import type { EventType } from '@toolyard/resources';
import type { Knex } from 'knex';

export interface Topic {
  topic: string;
  type: EventType;
  told_at: Date;
  /** How often it has been news without a pause. */
  times: number;
  /** Once no merchant has brought it up for this long, it is forgotten. */
  expires_at: Date;
}

const columns = {
  topic: 'text',
  type: 'text',
  told_at: 'timestamptz',
  times: 'integer',
  expires_at: 'timestamptz',
} as const;

/** Locks the topics, also those that are new. Answers with those that are remembered. */
export async function lockTopics(trx: Knex.Transaction, topics: string[]): Promise<Map<string, Topic>> {
  const { rows } = await trx.raw<{ rows: Topic[] }>(
    `insert into registry.event_topics (topic) select distinct unnest(?::text[]) order by 1
     on conflict (topic) do update set topic = excluded.topic returning *`,
    [topics],
  );
  const now = new Date();
  return new Map(rows.filter(({ expires_at }) => expires_at > now).map((row) => [row.topic, row]));
}

export async function putTopics(trx: Knex.Transaction, topics: Topic[]): Promise<void> {
  await trx.raw(
    `update registry.event_topics set (type, told_at, times, expires_at) =
       (batch.type, batch.told_at, batch.times, batch.expires_at)
     from ? where event_topics.topic = batch.topic`,
    [rowSet(trx, columns, topics)],
  );
}
