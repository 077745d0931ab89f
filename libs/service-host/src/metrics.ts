import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { performance } from 'node:perf_hooks';
import type { Observer } from '@toolyard/rpc';
import { collectDefaultMetrics, Histogram, Registry } from 'prom-client';
import { StartupError, type Tracer } from './service.ts';

export class ProcessMetrics {
  readonly registry = new Registry();
  readonly #rpcSeconds = new Histogram({
    name: 'toolyard_rpc_duration_seconds',
    help: 'Unary calls that this process served, by how they ended.',
    labelNames: ['rpc', 'code'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
    registers: [this.registry],
  });

  constructor() {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 100 });
  }

  /** Times every call, and gives a span to each that serves a request: polls would drown the rest. */
  observeCalls(tracer: Tracer | undefined): Observer {
    return (rpc, context) => {
      const startedAt = performance.now();
      const span = context.requestId
        ? tracer?.start(rpc, context.traceparent, { 'toolyard.request_id': context.requestId })
        : undefined;
      return {
        context: span ? { ...context, traceparent: span.traceparent } : context,
        end: (failure) => {
          this.#rpcSeconds.observe({ rpc, code: failure ?? 'ok' }, (performance.now() - startedAt) / 1000);
          span?.end({ failure });
        },
      };
    };
  }

  /** For a scraper on the private network: the listener has no other route, and asks for no key. */
  async listen(host: string, port: number): Promise<Server> {
    const server = createServer((request, response) => {
      if (request.url !== '/metrics') return void response.writeHead(404).end();
      this.registry.metrics().then(
        (text) => response.writeHead(200, { 'content-type': this.registry.contentType }).end(text),
        () => response.writeHead(500).end(),
      );
    });
    await once(server.listen(port, host), 'listening').catch((cause: Error) => {
      throw new StartupError(`Cannot listen on port ${port} (TOOLYARD_METRICS_PORT): ${cause.message}`);
    });
    return server;
  }
}
