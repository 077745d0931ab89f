import { once } from 'node:events';
import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { SanitizerServiceDefinition } from '@toolyard/contracts';
import { freePort } from '@toolyard/testing/ports';
import { until } from '@toolyard/testing/until';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { setting, startHost } from './index.ts';

const base = { TOOLYARD_INTERNAL_TOKEN: 'a-token-of-enough-length', TOOLYARD_LOG_LEVEL: 'silent' };
const service = (fields = {}): any => ({
  name: 'gateway',
  calls: [],
  settings: z.object({}),
  start() {},
  ...fields,
});
const sanitizer = service({
  name: 'sanitizer',
  start: (_, host) => host.serve(SanitizerServiceDefinition, {}),
});

async function start(services, env, allInOne = false) {
  const host = await startHost({ services, env, allInOne });
  onTestFinished(() => host.stop());
  return host;
}

describe('settings', () => {
  it.each([
    [{ TOOLYARD_GRPC_PORT: 'eighty' }, 'TOOLYARD_GRPC_PORT must be a whole number from 1 to 65535'],
    [{ TOOLYARD_INTERNAL_TOKEN: '' }, 'TOOLYARD_INTERNAL_TOKEN is required'],
    [{ TOOLYARD_CALLER_TOKENS: 'short' }, 'TOOLYARD_CALLER_TOKENS must be at least 16'],
    [{ TOOLYARD_CALLER_TOKENS: base.TOOLYARD_INTERNAL_TOKEN }, 'must not hold an internal token'],
    [{ TOOLYARD_GRPC_HOST: '0.0.0.0' }, 'TOOLYARD_GRPC_HOST is not a loopback address'],
    [{ TOOLYARD_GRPC_TLS_CA: '/no/such/file' }, 'TOOLYARD_GRPC_TLS_CA must name a readable PEM file'],
  ])('refuses %o by name', async (env, message) => {
    await expect(start([service()], { ...base, ...env })).rejects.toThrow(message);
  });

  it("checks every service's before any starts", async () => {
    let started = false;
    const first = service({ name: 'sanitizer', start: () => (started = true) });
    const second = service({ settings: z.object({ TOOLYARD_LIMIT: setting.integer(1) }) });
    await expect(start([first, second], { ...base, TOOLYARD_LIMIT: '-1' })).rejects.toThrow('TOOLYARD_LIMIT');
    expect(started).toBe(false);
  });

  it('requires addresses and a database server when services are split', async () => {
    await expect(start([service({ calls: ['registry', 'executor'] })], base)).rejects.toThrow(
      /TOOLYARD_REGISTRY_ADDR is required.*\nTOOLYARD_EXECUTOR_ADDR is required/,
    );
    await expect(start([service({ migrations: [] })], base)).rejects.toThrow('DATABASE_URL is required');
  });

  it('generates secrets once, for the owner alone', async () => {
    const parent = await mkdtemp(path.join(tmpdir(), 'toolyard-test-'));
    onTestFinished(() => rm(parent, { recursive: true }));
    const folder = path.join(parent, 'data');
    const seen: string[] = [];
    const reader = service({
      settings: z.object({ TOOLYARD_ADMIN_KEY: setting.secret() }),
      start: ({ TOOLYARD_ADMIN_KEY }) => seen.push(TOOLYARD_ADMIN_KEY),
    });
    for (let run = 0; run < 2; run++) await start([reader], { TOOLYARD_DATA_DIR: folder }, true);
    const stored = (await readFile(path.join(folder, 'admin-key'), 'utf8')).trim();
    expect(seen).toEqual([stored, stored]);
    expect((await stat(folder)).mode & 0o777).toBe(0o700);
  });
});

describe('a process', () => {
  it('names a port that is in use, and closes what it had opened in reverse order', async () => {
    const port = await freePort();
    const squatter = createServer().listen(port, '127.0.0.1');
    await once(squatter, 'listening');
    onTestFinished(() => void squatter.close());
    const closed: string[] = [];
    const owner = service({
      start: (_, host) => ['first', 'second'].map((name) => host.own(name, () => closed.push(name))),
    });
    await expect(start([sanitizer, owner], { ...base, TOOLYARD_GRPC_PORT: `${port}` })).rejects.toThrow(
      /TOOLYARD_GRPC_PORT.*in use/,
    );
    expect(closed).toEqual(['second', 'first']);
  });

  it('names the database that it cannot reach, but not its password', async () => {
    const DATABASE_URL = `postgres://toolyard:hunter2@127.0.0.1:${await freePort()}/toolyard`;
    const { message }: any = await start([service({ migrations: [] })], { ...base, DATABASE_URL }).catch(
      (error) => error,
    );
    expect(message).toMatch(/DATABASE_URL.*ECONNREFUSED/);
    expect(message).not.toContain('hunter2');
  });

  it('is not ready when a service refuses its token, and logs why', async () => {
    const port = await freePort();
    await start([sanitizer], { ...base, TOOLYARD_GRPC_PORT: `${port}` });
    let lent;
    const lines: string[] = [];
    const host = await startHost({
      services: [service({ calls: ['sanitizer'], start: (_, host) => (lent = host) })],
      env: {
        TOOLYARD_INTERNAL_TOKEN: 'another-token-altogether',
        TOOLYARD_SANITIZER_ADDR: `127.0.0.1:${port}`,
      },
      allInOne: false,
      logTo: { write: (line) => void lines.push(line) },
    });
    onTestFinished(() => host.stop());
    expect(await lent.isReady()).toBe(false);
    expect(lines).toEqual([expect.stringMatching(/"dependency":"sanitizer".*bearer token/)]);
  });

  it('is ready only while the services that it calls are', async () => {
    const port = await freePort();
    let isReady;
    const caller = service({ calls: ['sanitizer'], start: (_, host) => (isReady = () => host.isReady()) });
    await start([caller], { ...base, TOOLYARD_SANITIZER_ADDR: `127.0.0.1:${port}` });
    expect(await isReady()).toBe(false);
    const called = await start([sanitizer], { ...base, TOOLYARD_GRPC_PORT: `${port}` });
    await until(isReady);
    await called.stop();
    expect(await isReady()).toBe(false);
  });
});
