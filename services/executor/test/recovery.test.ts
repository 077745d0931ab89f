import { randomUUID } from 'node:crypto';
import { textResult } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { describe, expect, it } from 'vitest';
import { openShop, textOf, toolFor, usePlatform } from './shop.ts';

const platform = usePlatform({ TOOLYARD_IDLE_SERVER_MS: '1000' });
const stored = ({ id }) => platform().db('executor.invocations').where({ id });

/** Leaves the row as an executor that died, or that still lives, in the middle of the call would have. */
const leaveRunning = (invocation, due_at = new Date(0)) =>
  stored(invocation).update({
    status: 'running',
    result_json: null,
    duration_ms: null,
    lease_token: randomUUID(),
    due_at,
  });

describe('when a lease expires', () => {
  it('never becomes unknown, and the others are sent again under their ids', async () => {
    const shop = await openShop(platform());
    const calls = await Promise.all(
      Object.values(toolFor).map((name) => shop.invoke(name, {}, { idempotency_key: name })),
    );
    for (const call of calls) await leaveRunning(call);
    const [read, transactional, never] = calls;
    expect((await shop.reaches(never, 'unknown')).error.code).toBe('interrupted');
    for (const call of [read, transactional])
      expect((await shop.reaches(call, 'succeeded')).attempts).toBe(2);
    const resent = shop.server.calls.slice(3).map(({ headers }) => headers['idempotency-key']);
    expect(new Set(resent)).toEqual(new Set([read.id, transactional.id]));
  });

  it('a transactional call whose tool has been disabled becomes unknown', async () => {
    const shop = await openShop(platform());
    const call = await shop.invoke('pay');
    await shop.configure('pay', { enabled: false });
    await leaveRunning(call);
    await shop.reaches(call, 'unknown');
    expect(shop.server.calls).toHaveLength(1);
  });

  it("its former holder stores nothing, and answers with its successor's outcome", async () => {
    const shop = await openShop(platform());
    const held = shop.holdCalls();
    const answer = shop.invoke('place_cart');
    await until(() => held.length === 1);
    await stored(shop.lastSent()).update({ status: 'unknown', lease_token: null, due_at: null });
    held[0]();
    expect((await answer).status).toBe('unknown');
    expect((await shop.get(shop.lastSent())).status).toBe('unknown');
  });

  it('a repeated key, which waited for the other executor, gets the recovered outcome', async () => {
    const shop = await openShop(platform());
    const first = await shop.invoke('pay', {}, { idempotency_key: 'k' });
    shop.server.onCall = () => textResult('Recovered.');
    await leaveRunning(first, new Date(Date.now() + 500));
    const repeat = await shop.invoke('pay', {}, { idempotency_key: 'k' });
    expect([repeat.id, textOf(repeat)]).toEqual([first.id, 'Recovered.']);
  });
});

it('withdraws an intent that committed although its caller was refused', async () => {
  const shop = await openShop(platform());
  const { client } = platform().db;
  const query = client.query.bind(client);
  client.query = async (connection, statement) => {
    const reply = await query(connection, statement);
    if (!statement.sql?.includes('on conflict do nothing returning id')) return reply;
    client.query = query;
    throw Object.assign(new Error('The reply was lost.'), { name: 'KnexTimeoutError' });
  };
  await expect(shop.invoke('pay')).rejects.toMatchObject({ status: 503 });
  await until(async () => (await shop.list()).length === 0);
  expect(shop.server.calls).toEqual([]);
});

it("ends an idle tenant's session, and opens another when it returns", async () => {
  const shop = await openShop(platform(), { stateful: true });
  await shop.invoke('get_order');
  await until(() => shop.server.sessions.size === 0);
  expect(await shop.invoke('place_cart')).toMatchObject({ status: 'succeeded', attempts: 1 });
});

describe('a clean stop', () => {
  async function abandonedCalls(shop, names) {
    const held = shop.holdCalls();
    const caller = new AbortController();
    for (const name of names) shop.invoke(name, {}, {}, { signal: caller.signal }).catch(() => {});
    await until(() => held.length === names.length);
    caller.abort();
    return held;
  }

  it('finishes writes whose callers have gone and logs the last reads; the next start applies retention', async () => {
    const shop = await openShop(platform());
    const [old, waiting] = [await shop.invoke('place_cart'), await shop.invoke('refund_order')];
    shop.server.onCall = (_call, respond) => respond.drop();
    const unknown = await shop.invoke('place_cart');
    for (const each of [old, waiting, unknown])
      await stored(each).update({ created_at: new Date(Date.now() - 31 * 86_400_000) });

    const [answer] = await abandonedCalls(shop, ['place_cart']);
    const write = shop.lastSent();
    shop.server.onCall = () => textResult('Shipped.');
    const read = await shop.invoke('get_order');
    setTimeout(() => answer(), 500);
    await platform().restart({ TOOLYARD_DRAIN_MS: '300', TOOLYARD_INVOCATION_LEASE_MS: '1000' });
    await until(async () => (await shop.list()).length === 4);
    expect((await shop.list()).map(({ id, status }) => [id, status])).toEqual([
      [read.id, 'succeeded'],
      [write.id, 'succeeded'],
      [unknown.id, 'unknown'],
      [waiting.id, 'awaiting_approval'],
    ]);
  });

  it('that runs out of time leaves never unknown, and hands transactional to its successor', async () => {
    const shop = await openShop(platform());
    await abandonedCalls(shop, ['place_cart', 'pay']);
    shop.server.onCall = () => textResult('Done.');
    await platform().restart();
    await until(async () => (await shop.list({ status: 'running' })).length === 0);
    const statuses = Object.fromEntries((await shop.list()).map(({ retry, status }) => [retry, status]));
    expect(statuses).toEqual({ never: 'unknown', transactional: 'succeeded' });
  });
});
