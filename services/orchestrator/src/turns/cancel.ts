import { addToOutbox } from '@toolyard/outbox';
import type { CallContext } from '@toolyard/rpc';
import { ServiceError } from '@toolyard/service-error';
import { findTurn, markCancelled } from '../store/queries.ts';
import type { Backends } from './backends.ts';
import { turnNotFound } from './follow.ts';
import { Invocations } from './invocations.ts';
import { reportsOf } from './present.ts';
import type { Runner } from './runner.ts';
import type { TurnState } from './turn.ts';

/** It is safe to repeat. */
export async function cancelTurn(
  backends: Backends,
  runner: Runner,
  { id }: TurnState,
  context: CallContext,
): Promise<TurnState> {
  const { host, metrics, turnCalls } = backends;
  const cancelled = await host.db.transaction(async (trx) => {
    const turn = await markCancelled(trx, id);
    if (turn)
      await addToOutbox(trx, 'orchestrator', reportsOf(turn, new Invocations(backends, turn.tenant_id)));
    return turn;
  });
  if (cancelled) metrics.turnSettled(cancelled.kind, 'cancelled');
  const turn = cancelled ?? (await findTurn(host.db, id));
  if (!turn) throw turnNotFound();
  if (turn.status !== 'cancelled')
    throw new ServiceError(409, 'invalid_state', `It has already ${turn.status}, so it cannot be cancelled.`);

  runner.interrupt(id);
  runner.wake();
  await turnCalls.cancelTurnCalls({ tenant_id: turn.tenant_id, turn_id: id }, context);
  return turn;
}
