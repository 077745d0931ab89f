import { copyFile, readFile, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { openDatabase } from '@toolyard/postgres';
import { createEmbeddedDatabase, createServerDatabase } from '@toolyard/testing/database';
import { createPartner, httpClient, ok } from '@toolyard/testing/http';
import { callThenReport, startModelServer } from '@toolyard/testing/model-server';
import { startPostgres } from '@toolyard/testing/postgres-server';
import { startProcesses } from '@toolyard/testing/processes';
import { startToolServer } from '@toolyard/testing/tool-server';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { toolyard } from './command.ts';

const postgres = await startPostgres();
const source = await createEmbeddedDatabase();
const server = await startToolServer();
const model = await startModelServer(callThenReport([['storefront__get_order', { order_id: '7' }]]));
afterAll(() => Promise.all([postgres.remove(), source.remove(), server.close(), model.close()]));

const dataFolder = source.settings.TOOLYARD_DATA_DIR;
const file = path.join(dataFolder, 'backup.sql');
const withGeneratedKeys = { ...model.settings, TOOLYARD_ENCRYPTION_KEYS: '' };
const cart = { tool: 'storefront__place_cart', arguments: { sku: "O'Brien\r\n\\ ? \u0000 🛒" } };
const keyed = { 'idempotency-key': 'cart-1' };
const backups: any = {};
let before: any;

beforeAll(async () => {
  const platform = await startProcesses({ split: false, database: source, settings: withGeneratedKeys });
  const partner = await createPartner(platform.url);
  const tenant = partner.tenant();
  ok(await tenant.register(server), 201);
  const written = ok(await tenant.post('/invocations/', cart, keyed));
  const waiting = ok(await tenant.invoke('refund_order', { amount: 5 }), 202);
  const turns = `/sessions/${ok(await tenant.post('/sessions/', { user_id: 'ada' }), 201).id}/turns/`;
  ok(await tenant.post(turns, { message: 'Where is my order?' }));
  const answers = {};
  for (const route of ['/tools/', '/catalog/', '/invocations/', turns])
    answers[route] = ok(await tenant.get(route));
  before = { key: partner.key, written, waiting, turns, answers };

  backups.whileServing = await toolyard(['backup', file], source.settings);
  await platform.kill('SIGTERM');
  backups.onceStopped = await toolyard(['backup', file], source.settings);
});

async function expectAllToBeThere(options) {
  const platform = await startProcesses(options);
  onTestFinished(() => platform.stop());
  const tenant = httpClient(`${platform.url}/api/v1/partner/tenants/shop-1`, before.key);
  for (const [route, answer] of Object.entries(before.answers))
    expect(ok(await tenant.get(route))).toEqual(answer);

  server.calls.length = 0;
  expect(ok(await tenant.post('/invocations/', cart, keyed))).toEqual(before.written);
  expect(ok(await tenant.post(`/invocations/${before.waiting.id}/approve/`)).status).toBe('succeeded');
  expect(server.calls).toMatchObject([{ name: 'refund_order', merchant: 'north' }]);
  expect(ok(await tenant.post(before.turns, { message: 'And now?' })).status).toBe('completed');
  expect(model.requests.at(-1)?.messages).toContainEqual(
    expect.objectContaining({ text: 'Where is my order?' }),
  );
}

it('backs up only a platform that has stopped, and says where its keys are', () => {
  expect(backups).toMatchObject({
    whileServing: { code: 1, stderr: expect.stringContaining('already in use') },
    onceStopped: { code: 0, stdout: expect.stringContaining(path.join(dataFolder, 'encryption-keys')) },
  });
});

it('writes a backup for its owner alone, with no token or key in it', async () => {
  const keys = (await readFile(path.join(dataFolder, 'encryption-keys'), 'utf8')).trim();
  const sql = await readFile(file, 'utf8');
  for (const secret of ['token-north', before.key, keys]) expect(sql).not.toContain(secret);
  expect((await stat(file)).mode & 0o777).toBe(0o600);
});

it('moves an embedded platform, whole, to split services on a server', async () => {
  const database = await createServerDatabase(postgres.url);
  expect(await toolyard(['restore', file], database.settings)).toMatchObject({ code: 0 });
  expect((await toolyard(['restore', file], database.settings)).stderr).toContain('needs an empty database');
  const keys = await readFile(path.join(dataFolder, 'encryption-keys'), 'utf8');
  await expectAllToBeThere({
    split: true,
    database,
    settings: { ...model.settings, TOOLYARD_ENCRYPTION_KEYS: keys },
  });
});

it('restores into another data folder, which serves once it has the keys', async () => {
  const database = await createEmbeddedDatabase();
  onTestFinished(() => database.remove());
  const options = { split: false, database, settings: withGeneratedKeys };
  expect(await toolyard(['restore', file], database.settings)).toMatchObject({ code: 0 });
  await expect(startProcesses(options)).rejects.toThrow('TOOLYARD_ENCRYPTION_KEYS lacks the key');
  await copyFile(`${dataFolder}/encryption-keys`, `${database.settings.TOOLYARD_DATA_DIR}/encryption-keys`);
  await expectAllToBeThere(options);
});

it('restores nothing from a backup that was cut short', async () => {
  const { settings, location } = await createServerDatabase(postgres.url);
  await writeFile(`${file}.cut`, (await readFile(file)).subarray(0, -100));
  expect((await toolyard(['restore', `${file}.cut`], settings)).stderr).toContain(
    'not a whole Toolyard dump',
  );
  const database = await openDatabase(location, pino({ level: 'silent' }));
  onTestFinished(() => database.close());
  expect(await database.db('pg_namespace').where({ nspname: 'registry' })).toEqual([]);
});

it.each([
  [{ DATABASE_URL: postgres.url }, 'use pg_dump'],
  [source.settings, 'a backup replaces nothing'],
])('refuses a backup that it should not make (%#)', async (settings, message) => {
  expect(await toolyard(['backup', file], settings)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});
