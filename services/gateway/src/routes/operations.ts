import { ServiceError } from '@toolyard/service-error';
import type { Host } from '@toolyard/service-host';
import { Type } from 'typebox';
import { route } from '../http/route.ts';

const ok = { 'application/json': Type.Object({ status: Type.Literal('ok') }) };

const checks = new WeakMap<Host, Promise<boolean>>();

/** The probe needs no key, so callers who come at once share one check of the database. */
function isReady(host: Host) {
  if (!checks.has(host))
    checks.set(
      host,
      host.isReady().finally(() => checks.delete(host)),
    );
  return checks.get(host)!;
}

export const operationRoutes = [
  route({
    name: 'checkAlive',
    method: 'GET',
    path: '/healthz',
    summary: 'Whether the process is alive',
    access: 'anyone',
    statuses: { 200: 'It is.' },
    sends: ok,
    handle: async () => ({ status: 'ok' }),
  }),
  route({
    name: 'checkReady',
    method: 'GET',
    path: '/readyz',
    summary: 'Whether the database and the other services answer',
    access: 'anyone',
    statuses: { 200: 'They do.' },
    sends: ok,
    async handle({ host }) {
      if (await isReady(host)) return { status: 'ok' };
      const detail = host.stopping.aborted
        ? 'The gateway is stopping.'
        : 'The database or a service is not answering.';
      throw new ServiceError(503, 'not_ready', detail);
    },
  }),
  route({
    name: 'getMetrics',
    method: 'GET',
    path: '/metrics',
    summary: "Read this process's metrics",
    access: ['admin'],
    statuses: { 200: "Prometheus's text format." },
    sends: { 'text/plain': Type.String() },
    handle({ host, reply }) {
      reply.type(host.metrics.contentType);
      return host.metrics.metrics();
    },
  }),
];
