import { Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Host, StartupError } from '@toolyard/service-host';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Settings } from '../config.ts';
import type { Admission } from './admission.ts';

const pollMs = 25;
/** How long the last answers get to leave, and a request on its way gets to arrive. */
const quietMs = 500;

export async function listen(app: FastifyInstance, settings: Settings, { log }: Host): Promise<void> {
  const { TOOLYARD_HOST: host, TOOLYARD_PORT: port } = settings;
  await app.ready();
  const url = await app.listen({ host, port, backlog: 4096 }).catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === 'EADDRINUSE' ? 'the port is in use' : cause.message;
    throw new StartupError(`Cannot listen on ${host}:${port} (TOOLYARD_HOST, TOOLYARD_PORT): ${reason}`, {
      cause,
    });
  });
  log.info({ url }, 'Listening for HTTP');
}

/**
 * An HTTP server's own `close` cuts idle connections at once, which fails a request that is on its way. So only
 * the listener is closed. From then on each answer ends its connection, and the silent ones are cut last.
 */
export async function drain(app: FastifyInstance, admission: Admission, settings: Settings): Promise<void> {
  await sleep(settings.TOOLYARD_LINGER_MS);
  let isDrained = false;
  Server.prototype.close.call(app.server, () => (isDrained = true));
  const deadline = Date.now() + settings.TOOLYARD_DRAIN_MS;
  for (let quietPolls = 0; quietPolls < quietMs / pollMs; await sleep(pollMs)) {
    if (isDrained || Date.now() > deadline) break;
    quietPolls = admission.requests > 0 ? 0 : quietPolls + 1;
  }
  app.server.closeAllConnections();
  await app.close();
}

/** A connection that is kept after the listener has closed could be cut under its next request. */
export function endConnectionIfDraining(reply: FastifyReply): void {
  if (!reply.server.server.listening) reply.header('connection', 'close');
}
