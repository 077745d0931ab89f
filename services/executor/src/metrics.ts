import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import type { InvocationRow } from './store/invocation-row.ts';
import type { ToolHost } from './upstream/tool-server.ts';

const slowestHostsShown = 10;
const latencySmoothing = 0.1;

export class Metrics {
  readonly #calls: Counter<'status' | 'retry'>;
  readonly #unknowns: Counter;
  readonly #upstreamSeconds: Histogram;

  constructor(registry: Registry, hosts: ReadonlyMap<string, ToolHost>) {
    const registers = [registry];
    this.#calls = new Counter({
      name: 'toolyard_invocations_total',
      help: 'Runs of a tool that have ended, by status and retry policy.',
      labelNames: ['status', 'retry'],
      registers,
    });
    this.#unknowns = new Counter({
      name: 'toolyard_unknown_invocations_total',
      help: 'Writes that were left in doubt.',
      registers,
    });
    this.#upstreamSeconds = new Histogram({
      name: 'toolyard_upstream_duration_seconds',
      help: "Attempts at partners' tool servers.",
      buckets: [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120],
      registers,
    });

    const sumOverHosts = (name: string, help: string, count: (host: ToolHost) => number) =>
      new Gauge({
        name,
        help,
        registers,
        collect() {
          this.set([...hosts.values()].reduce((sum, host) => sum + count(host), 0));
        },
      });
    sumOverHosts(
      'toolyard_upstream_calls_in_flight',
      'Calls that hold a slot on a host.',
      ({ queue }) => queue.inFlight,
    );
    sumOverHosts(
      'toolyard_upstream_calls_queued',
      'Calls that wait for a slot on a host.',
      ({ queue }) => queue.queued,
    );
    sumOverHosts('toolyard_open_breakers', 'Hosts to which calls are paused.', ({ breaker }) =>
      Number(breaker.isOpen),
    );

    new Gauge({
      name: 'toolyard_slowest_host_duration_seconds',
      help: `The recent average duration of an attempt, for the ${slowestHostsShown} slowest hosts.`,
      labelNames: ['host'],
      registers,
      collect() {
        this.reset();
        const slowest = [...hosts.values()]
          .sort((a, b) => a.latencyMs - b.latencyMs)
          .slice(-slowestHostsShown);
        for (const { name, latencyMs } of slowest) this.set({ host: name }, latencyMs / 1000);
      },
    });
  }

  ended({ status, retry }: InvocationRow): void {
    this.#calls.inc({ status, retry });
    if (status === 'unknown') this.#unknowns.inc();
  }

  attempted(host: ToolHost, durationMs: number): void {
    this.#upstreamSeconds.observe(durationMs / 1000);
    host.latencyMs += (durationMs - host.latencyMs) * (host.latencyMs === 0 ? 1 : latencySmoothing);
  }
}
