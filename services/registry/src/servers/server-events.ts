// The events that changes to servers cause. What many merchants share is told once.
import { rowSet } from '@toolyard/postgres';
import { type EventType, present, ServerHealthResource } from '@toolyard/resources';
import type { Knex } from 'knex';
import { addEvents } from '../activity/events.ts';
import { digestOf } from '../digest.ts';
import { type ServerRow, toServerHealth } from './server-store.ts';

export interface Transition {
  before: ServerRow | undefined;
  after: ServerRow;
}

interface Topic {
  topic: string;
  state: string;
  /** Once no merchant has brought it up for this long, the same state is news again. */
  expires_at: Date;
}

interface Occurrence {
  type: EventType;
  server: ServerRow;
  shared?: Topic;
}

const outageQuietMs = 3_600_000;
// Scheduled refreshes find one change over the course of hours.
const catalogQuietMs = 24 * 3_600_000;

function occurrencesOf({ before, after: server }: Transition): Occurrence[] {
  if (!before) return [];
  const about = (subject: string[], state: string, quietMs: number): Topic => ({
    topic: digestOf(server.partner_id, ...subject),
    state,
    expires_at: new Date(Date.now() + quietMs),
  });
  const occurrences: Occurrence[] = [];
  if (before.status !== server.status) {
    const type = server.status === 'healthy' ? 'tool_server.recovered' : 'tool_server.unhealthy';
    const broken = server.status === 'healthy' ? before : server;
    // A refused token is one merchant's trouble; a host that does not answer is everybody's.
    const shared =
      broken.status === 'unreachable' ? about([new URL(broken.url).host], type, outageQuietMs) : undefined;
    occurrences.push({ type, server, shared });
  }
  if (before.catalog_id !== server.catalog_id) {
    const shared = about([before.catalog_id, server.catalog_id].sort(), server.catalog_id, catalogQuietMs);
    occurrences.push({ type: 'catalog.changed', server, shared });
  }
  return occurrences;
}

/** Stores each topic's state, and answers with the topics for which it is news. */
async function findNews(trx: Knex.Transaction, topics: Topic[]): Promise<Set<string>> {
  if (topics.length === 0) return new Set();
  const batch = rowSet(trx, { topic: 'text', state: 'text', expires_at: 'timestamptz' }, topics);
  const { rows } = await trx.raw<{ rows: { topic: string }[] }>(
    `insert into registry.event_topics as told select * from ? order by topic
     on conflict (topic) do update set state = excluded.state where told.state <> excluded.state or told.expires_at < now()
     returning topic`,
    [batch],
  );
  await trx.raw(
    'update registry.event_topics as told set expires_at = batch.expires_at from ? where told.topic = batch.topic',
    [batch],
  );
  return new Set(rows.map(({ topic }) => topic));
}

export async function addServerEvents(trx: Knex.Transaction, transitions: Transition[]): Promise<void> {
  const all = transitions.flatMap(occurrencesOf);
  const latest = [...new Map(all.map((each, index) => [each.shared?.topic ?? index, each])).values()];
  const news = await findNews(
    trx,
    latest.flatMap(({ shared }) => shared ?? []),
  );
  await addEvents(
    trx,
    latest
      .filter(({ shared }) => !shared || news.has(shared.topic))
      .map(({ type, server }) => ({
        partner_id: server.partner_id,
        tenant_id: server.tenant_id,
        tenant_ref: server.tenant_ref,
        type,
        data_json: present(ServerHealthResource, toServerHealth(server)),
        created_at: new Date(),
      })),
  );
}
