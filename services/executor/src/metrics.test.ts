import { Registry } from 'prom-client';
import { expect, it } from 'vitest';
import { Metrics } from './metrics.ts';

it('sums over the hosts, and names only the ten slowest', async () => {
  const registry = new Registry();
  const hosts = Array.from({ length: 30 }, (_, index) => ({
    name: `host-${index}`,
    latencyMs: 0,
    queue: { inFlight: 2, queued: 1 },
    breaker: { isOpen: index === 0 },
  }));
  const metrics = new Metrics(registry, new Map(hosts.map((host) => [host.name, host])));
  hosts.forEach((host, index) => metrics.attempted(host, 100 * (index + 1)));
  metrics.ended({ status: 'unknown', retry: 'never' });

  const lines = (await registry.metrics()).split('\n');
  expect(lines.filter((line) => line.includes('{host='))).toHaveLength(10);
  expect(lines).toEqual(
    expect.arrayContaining([
      'toolyard_slowest_host_duration_seconds{host="host-29"} 3',
      'toolyard_upstream_duration_seconds_count 30',
      'toolyard_upstream_calls_queued 30',
      'toolyard_open_breakers 1',
      'toolyard_invocations_total{status="unknown",retry="never"} 1',
      'toolyard_unknown_invocations_total 1',
    ]),
  );
});
