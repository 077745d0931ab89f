// How a wait, or a doubt, ends. Each change names the state that it expects, so of racing callers one wins.
import type { EndedWait, InvocationStatus } from '@toolyard/contracts';
import { isId } from '@toolyard/postgres';
import type { Knex } from 'knex';
import { type Ending, type InvocationRow, invocationsTable } from './invocation-row.ts';
import { countCalls } from './stats.ts';

export const waitingStatuses: InvocationStatus[] = ['awaiting_approval', 'awaiting_device'];
const maxRowsAtOnce = 500;

export function denial(error_code: string, error_detail: string): Partial<InvocationRow> {
  return { status: 'denied', expires_at: null, error_code, error_detail };
}

/** The changed row, unless it has none of these statuses or its wait has expired. */
export async function changeInvocation(
  db: Knex,
  id: string,
  from: InvocationStatus[],
  changes: Partial<InvocationRow> & { due_at?: Knex.Raw },
): Promise<InvocationRow | undefined> {
  const [row]: InvocationRow[] = await db(invocationsTable)
    .where({ id })
    .whereIn('status', from)
    .whereRaw('(expires_at is null or expires_at > now())')
    .update({ ...changes, expires_at: null })
    .returning('*');
  return row;
}

/** Ends a wait with a result that did not come from a run, and counts the call. */
export function answerWait(db: Knex, id: string, ending: Ending): Promise<InvocationRow | undefined> {
  return db.transaction(async (trx) => {
    const row = await changeInvocation(trx, id, ['awaiting_device'], ending);
    if (row)
      await trx.raw(`with ended as (select * from executor.invocations where id = ?) ${countCalls}`, [id]);
    return row;
  });
}

/** Answers whether more may be due. */
export async function expireWaits(db: Knex): Promise<boolean> {
  const due = db(invocationsTable)
    .select('id')
    .where('expires_at', '<=', db.fn.now())
    .orderBy('expires_at')
    .limit(maxRowsAtOnce)
    .forNoKeyUpdate()
    .skipLocked();
  const expired = await db(invocationsTable)
    .whereRaw('id = any(array?)', [due])
    .update(denial('expired', 'Nobody approved or answered the call in time.'));
  return expired === maxRowsAtOnce;
}

export async function cancelWaits(db: Knex, tenant_id: string, turn_id: string): Promise<void> {
  await db(invocationsTable)
    .where({ tenant_id, turn_id })
    .whereIn('status', waitingStatuses)
    .update(denial('turn_cancelled', 'The turn that made the call was cancelled.'));
}

export async function pollEndedWaits(db: Knex, acknowledgedIds: string[]): Promise<EndedWait[]> {
  const ended = () =>
    db(invocationsTable).whereRaw("wakes_turn and expires_at is null and status <> 'running'");
  if (acknowledgedIds.length > 0) {
    await ended()
      .whereRaw('id = any(?)', [acknowledgedIds.filter(isId)])
      .update({ wakes_turn: null });
  }
  return ended().select('id as invocation_id', 'turn_id').orderBy('created_at').limit(maxRowsAtOnce);
}
