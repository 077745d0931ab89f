import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { Registry } from 'prom-client';
import { StartupError } from './service.ts';

interface Probed {
  metrics: Registry;
  /** Leaves out the services that it calls, so that one outage does not take its callers out of service too. */
  canServe: () => boolean;
}

/** For a scraper and a supervisor on the private network: plain HTTP whatever gRPC speaks, and no key. */
export async function listenForProbes(
  host: string,
  port: number,
  { metrics, canServe }: Probed,
): Promise<Server> {
  const server = createServer(({ url }, response) => {
    const answer = (status: number) => void response.writeHead(status).end();
    if (url === '/healthz') return answer(200);
    if (url === '/readyz') return answer(canServe() ? 200 : 503);
    if (url !== '/metrics') return answer(404);
    metrics.metrics().then(
      (text) => response.writeHead(200, { 'content-type': metrics.contentType }).end(text),
      () => answer(500),
    );
  });
  await once(server.listen(port, host), 'listening').catch((cause: Error) => {
    throw new StartupError(`Cannot listen on port ${port} (TOOLYARD_METRICS_PORT): ${cause.message}`);
  });
  return server;
}
