// Reads of turns and tasks, and the changes that need no lease.
import { fromNow, isId, type Page, type PageRequest, readPage } from '@toolyard/postgres';
import type { Knex } from 'knex';
import { callsOf, type TurnState, type TurnSummary } from '../turns/turn.ts';
import {
  openStatuses,
  summaryColumns,
  type SummaryRow,
  toState,
  toSummary,
  type TurnRow,
  turnsTable,
} from './rows.ts';

const retryWindow = '30 minutes';
// Long enough for the cancelled turn's last holder to have stopped making calls.
const sweepAfterCancelMs = 10_000;

export async function findTurn(db: Knex, id: string): Promise<TurnState | undefined> {
  if (!isId(id)) return undefined;
  const { rows } = await db.raw<{ rows: TurnRow[] }>('select * from orchestrator.turns where id = ?', [id]);
  return rows[0] && toState(rows[0]);
}

/** The one that runs, or else the next to run, or else the newest that waits. */
export async function findOpenTurn(db: Knex, sessionId: string): Promise<TurnSummary | undefined> {
  const row = await db<TurnRow>(turnsTable)
    .where({ session_id: sessionId, kind: 'chat' })
    .whereIn('status', openStatuses)
    .orderByRaw(
      `status = 'running' desc, status = 'queued' desc, case when status = 'queued' then position else -position end`,
    )
    .first<SummaryRow | undefined>(summaryColumns);
  return row && toSummary(row);
}

/** The latest stateless turn of the same request, unless it failed with no write, and so is worth running again. */
export async function findRetried(
  db: Knex,
  tenantId: string,
  requestDigest: string,
): Promise<string | undefined> {
  const row = await db<TurnRow>(turnsTable)
    .where({ tenant_id: tenantId, kind: 'stateless' })
    .where('request_digest', requestDigest)
    .whereRaw('created_at > now() - ?::interval', [retryWindow])
    .orderBy('position', 'desc')
    .first<TurnRow | undefined>();
  if (row?.status !== 'failed') return row?.id;
  const calls = callsOf(toState(row).transcript.steps);
  return calls.some(({ fingerprint, name }) => fingerprint ?? name === 'create_task') ? row.id : undefined;
}

export async function listTurns(
  db: Knex,
  filter: Partial<SummaryRow>,
  direction: 'asc' | 'desc',
  request: PageRequest,
): Promise<Page<TurnSummary>> {
  const query = db<SummaryRow>(turnsTable).where(filter).select(summaryColumns);
  const { data, next_cursor } = await readPage<SummaryRow>(query, { by: 'position', direction }, request);
  return { data: data.map(toSummary), next_cursor };
}

/** Takes the lease away, and leaves the row due, so that its waits are denied even after a crash. */
export async function markCancelled(trx: Knex, id: string): Promise<TurnState | undefined> {
  const [row] = await trx(turnsTable)
    .where({ id })
    .whereIn('status', openStatuses)
    .update({
      status: 'cancelled',
      lease_token: null,
      draft_json: null,
      due_at: fromNow(trx, sweepAfterCancelMs),
    })
    .returning<TurnRow[]>('*');
  return row && toState(row);
}

/** Queues those that wait. Answers with those that are running, and may be about to wait. */
export async function resumeTurns(db: Knex, ids: string[]): Promise<string[]> {
  const { rows } = await db.raw<{ rows: { id: string }[] }>(
    `with resumed as (
       update orchestrator.turns set status = 'queued', due_at = now() where id = any(:ids) and status = 'waiting'
     )
     select id from orchestrator.turns where id = any(:ids) and status = 'running'`,
    { ids },
  );
  return rows.map(({ id }) => id);
}

export async function countQueued(db: Knex): Promise<number> {
  const [row] = await db(turnsTable).where({ status: 'queued' }).count();
  return Number(row!.count);
}
