// Reads what deploy/ would run, and runs it without containers: each gets a loopback address of its own.
import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { openDatabase } from '@toolyard/postgres';
import { startPostgres } from '@toolyard/testing/postgres-server';
import { ServeProcess } from '@toolyard/testing/processes';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { toolyard } from './command.ts';

export interface Container {
  /** What others call it by. */
  hostname: string;
  args: string[];
  env: Record<string, string>;
  /** The port and path of each HTTP probe. */
  probes: string[];
  graceSeconds: number;
}

const output = (program, ...args) =>
  execFileSync(program, args, { encoding: 'utf8', env: { PATH: process.env.PATH } });
const imageEnv = parseEnv(
  /^ENV (.*)/m.exec(readFileSync('deploy/Dockerfile', 'utf8'))![1].replaceAll(' ', '\n'),
);

/** What an operator chooses, beyond the files. */
const chosen = { TOOLYARD_MODEL: 'dev', TOOLYARD_PRIVATE_NETWORKS: '127.0.0.0/8' };

export function makeSecrets(folder: string) {
  output('deploy/make-secrets.sh', folder);
  const additions = {
    ...chosen,
    DATABASE_URL: 'postgres://toolyard@postgres/toolyard',
    TOOLYARD_MODEL_API_KEY: 'a-key',
    TOOLYARD_SPARE_INTERNAL_TOKENS: 'a-spare-internal-token',
  };
  for (const entry of Object.entries(additions))
    appendFileSync(`${folder}/toolyard.env`, `${entry.join('=')}\n`);
}

export function readCompose(secrets: string): Container[] {
  const files = ['--file', 'deploy/compose.yaml', '--env-file', `${secrets}/toolyard.env`];
  const { services } = JSON.parse(output('docker-compose', ...files, 'config', '--format', 'json'));
  return Object.entries<any>(services)
    .filter(([, { image }]) => image === 'toolyard')
    .map(([hostname, { command, environment, healthcheck, stop_grace_period = '' }]) => {
      const [, minutes = 0, seconds = 0] = /(?:(\d+)m)?(\d+)s/.exec(stop_grace_period) ?? [];
      return {
        hostname,
        args: command,
        env: { ...imageEnv, ...environment },
        probes: healthcheck ? [healthcheck.test.at(-1).replace('http://127.0.0.1:', '')] : [],
        graceSeconds: Number(minutes) * 60 + Number(seconds),
      };
    });
}

export function buildManifests() {
  const all = parseAllDocuments(output('kustomize', 'build', 'deploy/kubernetes')).map((each) => each.toJS());
  return (kind: string) => all.filter((manifest) => manifest.kind === kind);
}

export const selects = ({ matchLabels = {}, matchExpressions = [] as any[] }, labels) =>
  Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
  matchExpressions.every(({ key, values }) => values.includes(labels[key]));

export function readKubernetes(secrets: string) {
  const ofKind = buildManifests();
  const secret = parseEnv(readFileSync(`${secrets}/toolyard.env`, 'utf8'));
  return [...ofKind('Job'), ...ofKind('Deployment')].map(({ metadata: { name }, spec: { template } }) => {
    const { labels } = template.metadata;
    const [container] = template.spec.containers;
    const env = { ...imageEnv };
    for (const { configMapRef } of container.envFrom ?? []) {
      const { data } = ofKind('ConfigMap').find(({ metadata }) => metadata.name === configMapRef.name);
      for (const [key, value] of Object.entries<string>({ ...data, ...chosen }))
        env[key] = value.replace(container.volumeMounts[0].mountPath, path.join(secrets, 'tls'));
    }
    for (const { name, valueFrom } of container.env) env[name] = secret[valueFrom.secretKeyRef.key];
    const probes = [container.startupProbe, container.readinessProbe, container.livenessProbe]
      .filter(Boolean)
      .map(
        ({ httpGet }) =>
          container.ports.find(({ name }) => name === httpGet.port).containerPort + httpGet.path,
      );
    const service = ofKind('Service').find(({ spec }) => selects({ matchLabels: spec.selector }, labels));
    const pauseSeconds = Number(container.lifecycle?.preStop.exec.command[1]);
    const graceSeconds = template.spec.terminationGracePeriodSeconds - pauseSeconds;
    return {
      hostname: service?.metadata.name ?? name,
      args: container.args,
      env,
      probes,
      graceSeconds,
      labels,
    } as Container & { labels: object };
  });
}

async function startDatabaseAt(address: string) {
  const postgres = await startPostgres();
  const { db, ...administrator } = await openDatabase({ url: postgres.url }, pino({ level: 'silent' }));
  await db.raw('create role toolyard login');
  await db.raw('create database toolyard owner toolyard');
  await administrator.close();
  const relay = createServer((socket) => {
    const onward = connect(Number(new URL(postgres.url).port), '127.0.0.1');
    for (const end of [socket, onward]) end.on('error', () => {});
    socket.pipe(onward).pipe(socket);
  });
  await once(relay.listen(5432, address), 'listening');
  onTestFinished(() => postgres.remove().finally(() => relay.close()));
}

/** Only `0.0.0.0` is changed, to the container's own address. Answers with each service's. */
export async function runContainers(containers: Container[]) {
  const network = `127.${randomInt(1, 255)}.${randomInt(255)}`;
  const names = ['postgres', ...containers.map(({ hostname }) => hostname)];
  const hosts = Object.fromEntries(names.map((name, index) => [name, `${network}.${index + 1}`]));
  const environmentOf = ({ hostname, env }: Container) => ({
    ...Object.fromEntries(
      Object.entries(env).map(([name, value]) => [name, value === '0.0.0.0' ? hosts[hostname] : value]),
    ),
    NODE_OPTIONS: `--import ${new URL('cluster-dns.mjs', import.meta.url).href}`,
    TEST_HOSTS: JSON.stringify(hosts),
  });
  await startDatabaseAt(hosts.postgres);

  for (const job of containers.filter(({ args }) => args[0] !== 'serve')) {
    const { code, stderr } = await toolyard(job.args, environmentOf(job));
    if (code !== 0) throw new Error(stderr);
  }
  const running = containers
    .filter(({ args }) => args[0] === 'serve')
    .map((container) => ({
      ...container,
      address: hosts[container.hostname],
      process: new ServeProcess(container.args.slice(1) as any, environmentOf(container)),
    }));
  onTestFinished(async () => {
    await Promise.all(running.map(({ process }) => process.kill()));
  });
  await Promise.all(running.map(({ process }) => process.start()));
  return running;
}
