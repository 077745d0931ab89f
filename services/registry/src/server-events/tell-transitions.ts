// The events that changes to servers cause. The first merchant to meet a change makes it news, and the others don't.
import type { ToolChanges } from '@toolyard/resources';
import type { Knex } from 'knex';
import { addEvents, type NewEvent } from '../activity/events.ts';
import { compareCatalogs } from '../catalogs/tool-changes.ts';
import { digestOf } from '../digest.ts';
import type { ServerRow, Transition } from '../servers/server-store.ts';
import { healthEventType, type News, toServerEvent } from './server-event.ts';
import { lockTopics, putTopics, type Topic } from './topics.ts';

interface Occurrence extends Omit<News, 'affected_tenants'> {
  cause: keyof typeof rememberForMs;
  topic: string;
  before: ServerRow;
}

const rememberForMs = {
  unreachable: 3_600_000,
  unauthorized: 60_000,
  // Scheduled refreshes find one change over the course of hours.
  catalog: 24 * 3_600_000,
};
// A host that fails some of its calls would else be news with each of them.
const maxTimesWithoutPause = 4;

function healthOccurrence(before: ServerRow, server: ServerRow): Occurrence {
  const broken = server.status === 'healthy' ? before : server;
  const cause = broken.status === 'unauthorized' ? 'unauthorized' : 'unreachable';
  const topic = digestOf(server.partner_id, cause, broken.host);
  return { cause, topic, type: healthEventType(server), before, server };
}

/** Its topic names the tools and not their definitions, which may differ from merchant to merchant. */
function catalogOccurrence(before: ServerRow, server: ServerRow, tools: ToolChanges): Occurrence {
  const topic = digestOf(server.partner_id, server.label, JSON.stringify(tools));
  return { cause: 'catalog', topic, type: 'catalog.changed', before, server, tools };
}

async function findOccurrences(trx: Knex.Transaction, transitions: Transition[]) {
  const occurrences: Occurrence[] = [];
  const compared = new Map<string, ToolChanges | undefined>();
  for (const { before, after } of transitions) {
    if (!before) continue;
    if (before.status !== after.status) occurrences.push(healthOccurrence(before, after));
    if (before.catalog_id === after.catalog_id) continue;
    const pair = before.catalog_id + after.catalog_id;
    if (!compared.has(pair))
      compared.set(pair, await compareCatalogs(trx, before.catalog_id, after.catalog_id));
    const tools = compared.get(pair);
    if (tools) occurrences.push(catalogOccurrence(before, after, tools));
  }
  return occurrences;
}

/** Whether it is told `now`, `later` in a summary, or has been told `already`; and its topic from here on. */
function weigh({ cause, topic, type, before, server }: Occurrence, told: Topic | undefined) {
  const told_at = cause === 'catalog' ? server.refreshed_at : server.status_changed_at;
  const expires_at = new Date(Date.now() + rememberForMs[cause]);
  // A server that was discovered after the telling, and changes only now, meets another change.
  const isNews = told?.type !== type || before.refreshed_at >= told.told_at;
  const next: Topic = isNews
    ? { topic, type, told_at, times: (told?.times ?? 0) + 1, expires_at }
    : { ...told, expires_at };
  if (cause !== 'catalog' && next.times > maxTimesWithoutPause) return { when: 'later', next } as const;
  // Each refused token needs mending, so none goes unmentioned.
  return { when: isNews ? 'now' : cause === 'unauthorized' ? 'later' : 'already', next } as const;
}

/** Call it in the transaction that has stored the transitions. */
export async function tellTransitions(trx: Knex.Transaction, transitions: Transition[]): Promise<void> {
  const occurrences = await findOccurrences(trx, transitions);
  if (occurrences.length === 0) return;
  const topics = await lockTopics(
    trx,
    occurrences.map(({ topic }) => topic),
  );
  const alike = new Map<string, Occurrence[]>();
  for (const each of occurrences) {
    const key = each.topic + each.type;
    alike.set(key, [...(alike.get(key) ?? []), each]);
  }

  const events: NewEvent[] = [];
  for (const group of alike.values()) {
    const first = group[0]!;
    const { when, next } = weigh(first, topics.get(first.topic));
    topics.set(next.topic, next);
    const { type, server, tools } = first;
    const affected_tenants = new Set(group.map((each) => each.server.tenant_id)).size;
    if (when === 'now') events.push(await toServerEvent(trx, { type, server, affected_tenants, tools }));
    if (when === 'later') {
      await trx('registry.tool_servers')
        .whereIn(
          'id',
          group.map((each) => each.server.id),
        )
        .update({ untold_since: trx.raw('coalesce(untold_since, now())') });
    }
  }
  await putTopics(trx, [...topics.values()]);
  await addEvents(trx, events);
}
