import { json } from 'node:stream/consumers';
import { serviceNames } from '@toolyard/service-host';
import { createPartner, ok } from '@toolyard/testing/http';
import { listenOnLoopback } from '@toolyard/testing/loopback';
import { callThenReport, startModelServer } from '@toolyard/testing/model-server';
import { startProcesses } from '@toolyard/testing/processes';
import { startToolServer } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { afterAll, beforeAll, expect, it } from 'vitest';

const spans: any[] = [];
const collector = await listenOnLoopback((request, response) => {
  void json(request).then(({ resourceSpans }: any) => {
    for (const { resource, scopeSpans } of resourceSpans) {
      const service = resource.attributes.find(({ key }) => key === 'service.name').value.stringValue;
      spans.push(...scopeSpans.flatMap((scope) => scope.spans).map((span) => ({ ...span, service })));
    }
    response.end('{}');
  });
});
const server = await startToolServer();
const model = await startModelServer(
  callThenReport([['storefront__place_cart', { sku: 'private-argument' }]]),
);
const platform = await startProcesses({
  settings: {
    ...model.settings,
    TOOLYARD_LOG_LEVEL: 'debug',
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.origin,
    OTEL_BSP_SCHEDULE_DELAY: '50',
  },
});
afterAll(async () => {
  await platform.stop();
  await Promise.all([server.close(), model.close(), collector.close()]);
});

const partner = await createPartner(platform.url);
const traceId = 'ab'.repeat(16);
const callersSpan = 'cd'.repeat(8);

/** Between them, registering a server and taking a turn reach all six services. */
async function serveMerchant(ref, headers = {}) {
  const tenant = partner.tenant(ref);
  const registration = {
    label: 'Storefront',
    url: server.url,
    auth_token: 'token-north',
    enable_tools: true,
  };
  ok(await tenant.post('/tools/', registration, headers), 201);
  const session = ok(await tenant.post('/sessions/', { user_id: `user-of-${ref}` }, headers), 201);
  const turn = ok(
    await tenant.post(`/sessions/${session.id}/turns/`, { message: 'private-message' }, headers),
  );
  expect(turn.invocations).toMatchObject([{ status: 'succeeded' }]);
  ok(await tenant.invoke('get_order', {}, headers));
  ok(await tenant.invoke(`missing_at_${ref}`, {}, headers), 404);
  ok(await tenant.get(`/no-such-route-of-${ref}`), 404);
}

const scrapeAll = () =>
  Promise.all(platform.all.map(async ({ probesUrl }) => (await fetch(`${probesUrl}/metrics`)).text()));
const logs = () => platform.all.map(({ output }) => output).join('');

beforeAll(() =>
  serveMerchant('merchant-a', {
    traceparent: `00-${traceId}-${callersSpan}-01`,
    'x-request-id': 'request-a',
  }),
);

it("continues a caller's trace through every service, and into each call of the partner's server", async () => {
  const traced = () =>
    new Map(spans.filter((span) => span.traceId === traceId).map((span) => [span.spanId, span]));
  function ancestry(spanId) {
    const span = traced().get(spanId);
    return span ? [...ancestry(span.parentSpanId), span.service] : [spanId];
  }
  const servicesAbove = ({ meta }) => [...new Set(ancestry(meta.traceparent.split('-')[2]))];

  await expect
    .poll(() => server.calls.slice(0, 2).map(servicesAbove), { timeout: 15_000 })
    .toEqual([
      [callersSpan, 'toolyard-gateway', 'toolyard-orchestrator', 'toolyard-executor'],
      [callersSpan, 'toolyard-gateway', 'toolyard-executor'],
    ]);
  expect(server.calls[0].meta.traceparent).toMatch(`00-${traceId}-`);
  await expect
    .poll(() => new Set([...traced().values()].map(({ service }) => service)), { timeout: 15_000 })
    .toEqual(new Set(serviceNames.map((name) => `toolyard-${name}`)));
  await until(() => [...traced().keys()].every((spanId) => ancestry(spanId)[0] === callersSpan));
});

it("puts a request's id in the log of every service", async () => {
  const servicesLogging = () =>
    new Set(
      logs()
        .match(/^\{.*"request_id":"request-a".*\}$/gm)
        ?.map((line) => JSON.parse(line).service),
    );
  await expect.poll(servicesLogging, { timeout: 15_000 }).toEqual(new Set(serviceNames));
});

it('has metrics from every process, with no label that grows with tenants, users or tools', async () => {
  await serveMerchant('merchant-b');
  for (const metrics of await scrapeAll()) {
    expect(metrics).toMatch(/^process_resident_memory_bytes \d/m);
    expect(metrics).toMatch(/^toolyard_(rpc|http_request)_duration_seconds_count/m);
    expect(metrics).not.toMatch(/merchant-|storefront|[\da-f]{8}-[\da-f]{4}-/i);
  }
});

it('keeps secrets and what shoppers say out of spans, logs and metrics', async () => {
  const observed = JSON.stringify(spans) + logs() + (await scrapeAll()).join('');
  const secrets = Object.entries(platform.all[0].env).filter(([name]) => /(KEY|TOKEN)S?$/.test(name));
  for (const text of ['token-north', 'private-', partner.key, ...secrets.map(([, value]) => value)]) {
    expect(observed).not.toContain(text);
  }
});

it('serves, and stops cleanly, while the collector is down', async () => {
  await collector.close();
  await serveMerchant('merchant-c');
  const [gateway] = platform.running('gateway');
  expect(await gateway.kill('SIGTERM')).toBe(0);
  expect(gateway.output).toContain('Spans did not reach OTEL_EXPORTER_OTLP_ENDPOINT');
});
