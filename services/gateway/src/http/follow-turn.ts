import { setTimeout as sleep } from 'node:timers/promises';
import type { StreamTurnRequest, StreamTurnResponse } from '@toolyard/contracts';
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
      if (cursor === undefined || !hasCode(error, 'unavailable')) throw error;
      lostAt ??= Date.now();
      if (Date.now() - lostAt >= settings.TOOLYARD_REATTACH_MS) throw error;
      await sleep(pauseMs);
    }
  }
}
