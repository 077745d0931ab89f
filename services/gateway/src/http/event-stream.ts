import type { OutgoingHttpHeaders } from 'node:http';
import type { StreamTurnRequest, StreamTurnResponse } from '@toolyard/contracts';
import type { ServiceError } from '@toolyard/service-error';
import { explain } from './errors.ts';
import { followTurn } from './follow-turn.ts';
import type { Call } from './route.ts';

/** Proxies drop a connection that says nothing for a minute, and a slow tool can take longer. */
const heartbeatMs = 15_000;

/** How one protocol words a turn's stream. Each function gives the JSON text of events. */
export interface StreamWording {
  headers?: OutgoingHttpHeaders;
  events(message: StreamTurnResponse): string[];
  failure(error: ServiceError): string;
}

/**
 * Follows a turn as server-sent events. A failure before the first event is thrown, to become an HTTP error.
 * A caller who leaves ends the stream and not the turn. There is no backpressure, as a turn's output is capped.
 */
export async function streamTurn(call: Call, turn: StreamTurnRequest, wording: StreamWording): Promise<void> {
  const { host, request, reply } = call;
  const response = reply.raw;
  const { socket } = request.raw;
  const left = new AbortController();
  const leave = () => left.abort();
  socket.once('close', leave);
  if (socket.destroyed) leave();

  let heartbeat: NodeJS.Timeout | undefined;
  function open() {
    reply.hijack();
    response.writeHead(200, {
      ...(reply.getHeaders() as OutgoingHttpHeaders),
      'content-type': 'text/event-stream; charset=utf-8',
      'cache-control': 'no-cache, no-transform',
      'x-accel-buffering': 'no',
      'x-session-id': turn.session_id,
      'x-turn-id': turn.turn_id,
      ...wording.headers,
    });
    response.flushHeaders();
    return setInterval(() => response.write(':\n\n'), heartbeatMs);
  }

  try {
    for await (const message of followTurn(call, turn, left.signal)) {
      const events = wording.events(message);
      heartbeat ??= open();
      if (events.length > 0) response.write(events.map(frame).join(''));
    }
    heartbeat ??= open();
  } catch (error) {
    if (!heartbeat) throw error;
    response.write(frame(wording.failure(explain(error, reply, host.log))));
  } finally {
    clearInterval(heartbeat);
    socket.off('close', leave);
  }
  response.end(frame('[DONE]'));
}

/** A line break in JSON is only white space, but would end an event's line. */
const frame = (json: string) => `data: ${json.replaceAll(/[\r\n]/g, ' ')}\n\n`;
