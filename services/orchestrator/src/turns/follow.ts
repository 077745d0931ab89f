// Follows a turn until it ends or waits: in memory where it runs, and through the database anywhere else.
import { ServiceError } from '@toolyard/service-error';
import type { Backends } from './backends.ts';
import { Invocations } from './invocations.ts';
import { isUnderWay, isWaiting, type TurnState, type TurnView } from './turn.ts';

const pollMs = { withDrafts: 100, without: 200 };

export const turnNotFound = (): ServiceError =>
  new ServiceError(404, 'turn_not_found', 'There is no such turn.');

/** Asks only for the invocations that `known` lacks or has not seen end. */
export async function viewOf(
  backends: Backends,
  turn: TurnState,
  known: Invocations = new Invocations(backends, turn.tenant_id),
): Promise<TurnView> {
  const open = turn.outcome.invocationIds.filter((id) => {
    const invocation = known.get(id);
    return !invocation || invocation.status === 'running' || isWaiting(invocation);
  });
  return { turn, invocations: await known.fetch(open) };
}

/** Yields the turn whenever it may have changed, until the caller leaves the loop. A view can change in place. */
export async function* followTurn(
  backends: Backends,
  turn: TurnState,
  { signal, wantsDrafts }: { signal: AbortSignal | undefined; wantsDrafts: boolean },
): AsyncGenerator<TurnView> {
  const { board, drafts } = backends;
  const everyMs = wantsDrafts ? pollMs.withDrafts : pollMs.without;
  const watch = board.watch(turn.id, signal);
  try {
    let view = board.get(turn.id) ?? (await viewOf(backends, turn));
    for (;;) {
      if (wantsDrafts) view.turn.isStreamed = true;
      yield view;
      if (isUnderWay(view.turn.status)) await watch.changed(board.get(turn.id) ? undefined : everyMs);
      const live = board.get(turn.id);
      if (live) view = live;
      else if (isUnderWay(view.turn.status)) {
        const stored = await drafts.read({ id: turn.id, wantsDrafts });
        if (!stored) throw turnNotFound();
        view = await viewOf(backends, stored, view.invocations);
      }
    }
  } finally {
    watch.close();
  }
}

export async function settledTurn(
  backends: Backends,
  turn: TurnState,
  signal: AbortSignal | undefined,
): Promise<TurnView> {
  for await (const view of followTurn(backends, turn, { signal, wantsDrafts: false }))
    if (!isUnderWay(view.turn.status)) return view;
  throw turnNotFound();
}
