import { setTimeout as sleep } from 'node:timers/promises';
import type { StreamTurnRequest, StreamTurnResponse, Turn } from '@toolyard/contracts';
import { hasCode } from '@toolyard/service-error';
import type { Call } from './route.ts';

const pauseMs = 250;

/** A turn outlives its orchestrator, so a stream that loses one goes on at another from where it stood. */
export async function* followTurn(
  { clients, context, settings }: Call,
  turn: StreamTurnRequest,
  signal: AbortSignal,
): AsyncGenerator<StreamTurnResponse> {
  let cursor: string | undefined;
  let lostAt: number | undefined;
  for (;;) {
    try {
      for await (const message of clients.orchestrator.streamTurn(
        { ...turn, cursor },
        { ...context, signal },
      )) {
        cursor = message.cursor;
        lostAt = undefined;
        yield message;
        if (message.turn) return;
      }
      return;
    } catch (error) {
      if (cursor === undefined) throw error;
      await pauseOrGiveUp(error, (lostAt ??= Date.now()), settings);
    }
  }
}

/** The turn once it ends or waits. A caller who was told of a lost orchestrator would send the message again. */
export async function awaitTurn(
  { clients, context, settings, scope, principal, reply }: Call,
  { session_id, id }: Turn,
): Promise<Turn> {
  reply.headers({ 'x-session-id': session_id, 'x-turn-id': id });
  const address = { ...scope, acting_user_id: principal.userId, session_id, turn_id: id };
  let lostAt: number | undefined;
  for (;;) {
    try {
      // Only an answer shows that an orchestrator is back, so that a later loss gets the whole time again.
      if (lostAt !== undefined) await clients.orchestrator.getTurn(address, context);
      lostAt = undefined;
      return (await clients.orchestrator.getTurn({ ...address, wait: true }, context)).turn!;
    } catch (error) {
      await pauseOrGiveUp(error, (lostAt ??= Date.now()), settings);
    }
  }
}

async function pauseOrGiveUp(error: unknown, lostAt: number, settings: Call['settings']): Promise<void> {
  if (!hasCode(error, 'unavailable') || Date.now() - lostAt >= settings.TOOLYARD_REATTACH_MS) throw error;
  await sleep(pauseMs);
}
