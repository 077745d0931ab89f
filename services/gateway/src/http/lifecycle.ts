import { setTimeout as sleep } from 'node:timers/promises';
import { type Host, StartupError } from '@toolyard/service-host';
import type { FastifyInstance } from 'fastify';
import type { Settings } from '../config.ts';
import type { Admission } from './admission.ts';

const pollMs = 25;
/** How long the last answers get to leave, before connections that never sent a request are cut. */
const flushMs = 1000;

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
 * Closing an idle keep-alive connection fails a request that is already on its way. So the gateway first
 * lingers, not ready but still serving, and ends each busy connection with an answer's `Connection: close`.
 */
export async function drain(app: FastifyInstance, admission: Admission, settings: Settings): Promise<void> {
  await sleep(settings.TOOLYARD_LINGER_MS);
  const closed = app.close();
  const deadline = Date.now() + settings.TOOLYARD_DRAIN_MS;
  while (admission.requests > 0 && Date.now() < deadline) await sleep(pollMs);
  const cut = setTimeout(() => app.server.closeAllConnections(), flushMs);
  await closed;
  clearTimeout(cut);
}
