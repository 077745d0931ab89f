import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parseJson } from '@toolyard/json';
import { openDatabase, restoreDump } from '@toolyard/postgres';
import { createEmbeddedDatabase, createTestDatabase } from '@toolyard/testing/database';
import { adminClient, httpClient, ok } from '@toolyard/testing/http';
import { startModelServer } from '@toolyard/testing/model-server';
import { startProcesses } from '@toolyard/testing/processes';
import { startToolServer } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { pino } from 'pino';
import { describe, expect, it, onTestFinished } from 'vitest';

const recordings = path.join(import.meta.dirname, 'stored-data');

/** A later version may add fields and rows, and may have looked at a server again. */
function including(value) {
  if (typeof value !== 'object' || value === null) return value;
  return Array.isArray(value) ? includingItems(value) : includingFields(value);
}

function includingItems(items) {
  return expect.arrayContaining(items.map(including));
}

function includingFields(value) {
  const changing = 'refreshed_at' in value ? ['status', 'status_detail', 'refreshed_at'] : [];
  const kept = Object.entries(value).filter(([name]) => !changing.includes(name));
  return expect.objectContaining(Object.fromEntries(kept.map(([name, member]) => [name, including(member)])));
}

describe.each(readdirSync(recordings))('what %s stored', (version) => {
  const read = (file) => readFileSync(path.join(recordings, version, file));
  const { engine, encryptionKey, partnerId, key, write, turns, answers } = JSON.parse(
    read('recording.json').toString(),
  );

  it("is in a folder that today's embedded engine opens", async () => {
    const database = await createEmbeddedDatabase();
    onTestFinished(() => database.remove());
    expect(readFileSync(path.join(database.location.directory, 'PG_VERSION'), 'utf8').trim()).toBe(engine);
  });

  it('opens whole, and its keys, tokens, receipts and conversations still work', async () => {
    const [database, server, model] = await Promise.all([
      createTestDatabase(),
      startToolServer(),
      startModelServer(),
    ]);
    const empty = await openDatabase(database.location, pino({ level: 'silent' }));
    await restoreDump(empty.db, gunzipSync(read('backup.sql.gz')).toString()).finally(() => empty.close());
    const settings = { ...model.settings, TOOLYARD_ENCRYPTION_KEYS: encryptionKey };
    const platform = await startProcesses({ database, settings });
    onTestFinished(async () => {
      await platform.stop();
      await Promise.all([database.remove(), server.close(), model.close()]);
    });
    const partner = httpClient(`${platform.url}/api/v1/partner`, key);

    for (const [route, answer] of Object.entries<string>(answers)) {
      expect(ok(await partner.get(route)), route).toEqual(including(parseJson(answer)));
    }

    const allowed_hosts = [new URL(server.url).host];
    ok(await adminClient(platform.url).patch(`/partners/${partnerId}/`, { allowed_hosts }));
    const { id } = ok(
      await partner.post('/tool-servers/refresh/', { label: 'Storefront', url: server.url }),
      202,
    );
    await until(async () => ok(await partner.get(`/imports/${id}/`)).succeeded === 2);

    expect(ok(await partner.post('/tenants/shop-1/invocations/', write.body, write.headers)).id).toBe(
      write.id,
    );
    expect(server.calls).toEqual([]);
    expect(ok(await partner.post(turns, { message: 'And now?' })).status).toBe('completed');
    expect(model.requests[0].messages).toContainEqual(
      expect.objectContaining({ text: 'Where is my order?' }),
    );
  });
});
