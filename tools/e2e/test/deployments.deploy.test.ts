// Needs Linux, and openssl, docker-compose, kustomize, promtool and PostgreSQL. It needs no container engine.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { drainSetting, serviceNames } from '@toolyard/service-host';
import { httpClient, ok } from '@toolyard/testing/http';
import { startToolServer } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { afterAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import manifest from '../../../package.json' with { type: 'json' };
import { loadServices } from '../../cli/src/services.ts';
import {
  buildManifests,
  makeSecrets,
  readCompose,
  readKubernetes,
  runContainers,
  selects,
} from './deployments.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'toolyard-test-'));
const secrets = path.join(folder, 'secrets');
makeSecrets(secrets);
const server = await startToolServer();
afterAll(() => server.close().then(() => rmSync(folder, { recursive: true })));

const alertsFile = 'deploy/prometheus/alerts.yaml';
const alerts = parse(readFileSync(alertsFile, 'utf8')).groups.flatMap(({ rules }) => rules);
const pods = readKubernetes(secrets);
const nameOf = ({ args }): string => args.at(-1);

async function serveAMerchant({ address, env }) {
  const origin = `http://${address}:8080`;
  await until(async () => (await fetch(`${origin}/readyz`)).ok);
  const partner = { name: 'Example Commerce', allowed_hosts: ['127.0.0.1'] };
  const { api_key } = ok(
    await httpClient(origin, env.TOOLYARD_ADMIN_KEY).post('/api/v1/admin/partners/', partner),
    201,
  );
  const tenant = httpClient(`${origin}/api/v1/partner/tenants/north`, api_key);
  ok(
    await tenant.post('/tools/', {
      label: 'Shop',
      url: server.url,
      auth_token: 'token-north',
      enable_tools: true,
    }),
    201,
  );
  const session = ok(await tenant.post('/sessions/', { user_id: 'ada' }), 201);
  return {
    write: ok(await tenant.post('/invocations/', { tool: 'shop__place_cart' })),
    turn: ok(await tenant.post(`/sessions/${session.id}/turns/`, { message: 'Search products for kettle' })),
  };
}

describe.each([
  ['Compose', readCompose(secrets), ['toolyard_grpc_certificate_expiry_timestamp_seconds']],
  ['Kubernetes', pods, []],
])('%s', (_, containers, absentMetrics) => {
  it('gives each secret only to the processes that need it', () => {
    const holders = (name) =>
      containers
        .filter(({ env }) => env[name])
        .map(nameOf)
        .sort();
    expect(holders('TOOLYARD_ADMIN_KEY')).toEqual(['gateway']);
    expect(holders('TOOLYARD_ENCRYPTION_KEYS')).toEqual(['registry']);
    expect(holders('TOOLYARD_MODEL_API_KEY')).toEqual(['orchestrator']);
    expect(holders('TOOLYARD_CALLER_TOKENS')).toEqual(['executor', 'orchestrator', 'registry']);
    expect(holders('DATABASE_URL')).toEqual(['executor', 'migrate', 'orchestrator', 'registry']);
    expect(holders('TOOLYARD_INTERNAL_TOKEN')).toEqual(serviceNames.toSorted());
  });

  it('waits for a service to drain, and to store its last outcomes', () => {
    const drainSeconds = drainSetting.TOOLYARD_DRAIN_MS.parse(undefined) / 1000;
    for (const { graceSeconds } of containers.filter(({ args }) => args[0] === 'serve')) {
      expect(graceSeconds).toBeGreaterThan(drainSeconds + 10);
    }
  });

  it('gives commands and settings that serve, pass their probes, feed the alerts and stop', async () => {
    const running = await runContainers(containers);
    expect(await serveAMerchant(running.find((each) => nameOf(each) === 'gateway')!)).toMatchObject({
      write: { status: 'succeeded' },
      turn: { status: 'completed', invocations: [{ status: 'succeeded' }] },
    });

    let metrics = '';
    for (const { address, probes, env } of running) {
      expect(probes).not.toEqual([]);
      for (const probe of probes) expect((await fetch(`http://${address}:${probe}`)).status).toBe(200);
      metrics += await (await fetch(`http://${address}:${env.TOOLYARD_METRICS_PORT}/metrics`)).text();
    }
    const selectors = alerts.flatMap(({ expr }) => [...expr.matchAll(/(toolyard_\w+)(\{.*?\})?/g)]);
    const unexported = selectors.filter(([, name, matchers = '']) => {
      const [sample] = new RegExp(`^${name}[ {].*`, 'm').exec(metrics) ?? [];
      return !sample || matchers.match(/\w+=/g)?.some((label) => !sample.includes(label));
    });
    expect(unexported.map(([selector]) => selector)).toEqual(absentMetrics);

    for (const { process } of running) expect(await process.kill('SIGTERM')).toBe(0);
  }, 180_000);
});

describe('the Kubernetes manifests', () => {
  const ofKind = buildManifests();

  it("run this version's image", () => {
    const images = [...ofKind('Deployment'), ...ofKind('Job')].map(
      ({ spec }) => spec.template.spec.containers[0].image,
    );
    expect(new Set(images)).toEqual(new Set([`toolyard:${manifest.version}`]));
  });

  it('scale each service, guard it from evictions, and let gRPC see its pods', () => {
    for (const { metadata, spec } of ofKind('Deployment')) {
      const own = (kind) => ofKind(kind).find((each) => each.metadata.name === metadata.name).spec;
      expect(own('HorizontalPodAutoscaler').scaleTargetRef.name).toBe(metadata.name);
      expect(own('PodDisruptionBudget').selector).toEqual(spec.selector);
      expect(own('Service').clusterIP).toBe(metadata.name === 'toolyard-gateway' ? undefined : 'None');
    }
  });

  it('let each service be reached by those that call it, and by no other', async () => {
    const allows = (direction, side, own, peer) =>
      ofKind('NetworkPolicy')
        .filter(({ spec }) => selects(spec.podSelector, own.labels))
        .flatMap(({ spec }) => spec[direction] ?? [])
        .filter(({ ports }) => ports?.some(({ port }) => port === 50_051))
        .some((rule) =>
          rule[side].some(({ podSelector }) => podSelector && selects(podSelector, peer.labels)),
        );
    for (const { name, calls } of await loadServices()) {
      const caller = pods.find((pod) => nameOf(pod) === name);
      const reached = pods.filter(
        (pod) => allows('egress', 'to', caller, pod) && allows('ingress', 'from', pod, caller),
      );
      expect(reached.map(nameOf).sort(), name).toEqual(calls.toSorted());
    }
  });
});

it('has alerts that Prometheus accepts and the docs explain', () => {
  expect(execFileSync('promtool', ['check', 'rules', alertsFile], { encoding: 'utf8' })).toContain('SUCCESS');
  const docs = readFileSync('docs/operations.md', 'utf8');
  for (const { alert } of alerts) expect(docs).toContain(`| \`${alert}\``);
});

it('never replaces secrets that it has made', () => {
  const before = readFileSync(`${secrets}/toolyard.env`);
  expect(() => execFileSync('deploy/make-secrets.sh', [secrets], { stdio: 'pipe' })).toThrow('exists');
  expect(readFileSync(`${secrets}/toolyard.env`)).toEqual(before);
});
