// Records what this version stores, for every later version to open: `npx tsx THIS_FILE`, once for each release
// that adds a migration. Recordings are never changed or removed.
import { randomBytes } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { dumpEmbedded } from '@toolyard/postgres';
import { createEmbeddedDatabase } from '@toolyard/testing/database';
import { adminClient, createPartner, ok } from '@toolyard/testing/http';
import { callThenReport, startModelServer } from '@toolyard/testing/model-server';
import { startProcesses } from '@toolyard/testing/processes';
import { startToolServer } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import manifest from '../../../package.json' with { type: 'json' };

const folder = path.join(import.meta.dirname, 'stored-data', manifest.version);
await mkdir(folder);

const [database, server, model] = await Promise.all([
  createEmbeddedDatabase(),
  startToolServer(),
  startModelServer(),
]);
const encryptionKey = randomBytes(32).toString('base64');
const settings = { ...model.settings, TOOLYARD_ENCRYPTION_KEYS: encryptionKey };
const platform = await startProcesses({ split: false, database, settings });
const partner = await createPartner(platform.url);
const tenant = partner.tenant();
const shop = '/tenants/shop-1';

ok(
  await tenant.put('/', { name: 'Café 店', instructions: 'Be brief.', builtins: { create_booking: true } }),
  201,
);
const { id: serverId } = ok(await tenant.register(server), 201);
ok(await tenant.patch(`/tools/${serverId}/tools/get_order/`, { expose_result: true }));
ok(await partner.put('/policies/Storefront/place_cart/', { timeout_ms: 5000 }));
ok(await partner.post('/webhooks/', { url: `${server.origin}/hook`, events: ['turn.failed'] }), 201);
ok(await tenant.post('/keys/', { user_id: 'shopper-1' }), 201);
const line = { ref: '00123', label: 'Storefront', url: server.url, auth_token: 'token-south' };
const job = ok(
  await partner.post('/imports/', `${JSON.stringify(line)}\n{`, { 'content-type': 'application/x-ndjson' }),
  202,
);

const write = {
  body: '{"tool": "storefront__place_cart", "arguments": {"sku": "A\\u0000B", "id": 9007199254740993}}',
  headers: { 'idempotency-key': 'cart-1' },
};
const written = ok(await tenant.post('/invocations/', write.body, write.headers));
ok(await tenant.invoke('get_order', { order_id: '7' }));
ok(await tenant.post(`/invocations/${ok(await tenant.invoke('refund_order', { amount: 5 }), 202).id}/deny/`));
const booking = { starts_at: '2027-03-01T09:30:00Z', title: 'Fitting' };
ok(await tenant.post('/invocations/', { tool: 'create_booking', arguments: booking, user_id: 'shopper-1' }));
server.onCall = (_, respond) => respond.drop();
ok(await tenant.invoke('place_cart', { sku: 'lost' }));
server.onCall = () => ({ content: [] });

const turns = `${shop}/sessions/${ok(await tenant.post('/sessions/', { user_id: 'shopper-1' }), 201).id}/turns/`;
const chatting = callThenReport(
  [['storefront__get_order', { order_id: '7' }]],
  [['create_task', { instructions: 'Wait.' }]],
);
model.script = (request, respond) =>
  request.toolNames.includes('create_task') ? chatting(request, respond) : 'Done.';
ok(await partner.post(turns, { message: 'Where is my order?' }));
await until(async () => (await partner.get('/events/')).text.includes('task.completed'));
await until(async () => ok(await partner.get(`/imports/${job.id}/`)).status === 'completed');

// Retention must not empty it, and a platform that opens it must call nobody.
ok(
  await adminClient(platform.url).patch(`/partners/${partner.id}/`, {
    retention_days: 3650,
    allowed_hosts: ['none.invalid'],
  }),
);
const routes = [
  '/me/',
  '/keys/',
  '/tenants/',
  '/policies/',
  '/webhooks/',
  '/events/',
  '/audit/',
  '/invocations/',
  ...['/tools/', '/keys/', '/bookings/', '/tasks/'].map((route) => shop + route),
  `/imports/${job.id}/`,
  turns,
];
const answers = {};
for (const route of routes) answers[route] = (await partner.get(route)).text;
await platform.kill('SIGTERM');

const { directory } = database.location;
const engine = (await readFile(path.join(directory, 'PG_VERSION'), 'utf8')).trim();
const recording = {
  engine,
  encryptionKey,
  partnerId: partner.id,
  key: partner.key,
  write: { ...write, id: written.id },
  turns,
  answers,
};
await writeFile(path.join(folder, 'recording.json'), `${JSON.stringify(recording, undefined, 2)}\n`);
await writeFile(path.join(folder, 'backup.sql.gz'), gzipSync(await dumpEmbedded(directory)));
await Promise.all([database.remove(), server.close(), model.close()]);
