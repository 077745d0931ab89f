import { realServers } from '@toolyard/testing/real-servers';
import { revisions, type Responder } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { describe, expect, it, onTestFinished } from 'vitest';
import { findHeaderBindings, sessionWorksUnder } from '../src/index.ts';
import { answeredWith, clientOf, egress, limits, on, placed, scripted } from './client.ts';

describe.each(revisions)('a %s server', (revision) => {
  it.each([false, true])('is listed and called, with sessions and streamed replies: %s', async (flag) => {
    const { server, list, call, connection } = await scripted({
      revision,
      stateful: flag,
      streamReplies: flag,
    });
    expect(await list()).toMatchObject({ protocolVersion: revision, tools: server.tools, skipped: [] });
    expect(await call({ idempotencyKey: 'key-1', meta: { 'toolyard/user-id': 'u1' } })).toMatchObject(placed);
    expect(server.calls).toMatchObject([
      { headers: { 'idempotency-key': 'key-1' }, meta: { 'toolyard/user-id': 'u1' } },
    ]);
    await connection.close();
    await until(() => server.sessions.size === 0);
  });

  it('is not probed again once remembered', async () => {
    const { server, list, count } = await scripted({ revision });
    const { protocolVersion, transport } = await list();
    server.requests.length = 0;
    expect(await clientOf(server.url, { protocolVersion, transport }).call()).toMatchObject(placed);
    expect([count('server/discover'), count('initialize')]).toEqual([0, revision === '2026-07-28' ? 0 : 1]);
  });

  it.each([
    { protocolVersion: '2024-11-05', transport: 'http+sse' },
    { protocolVersion: '2025-06-18' },
    { protocolVersion: '2026-07-28' },
  ])('is found again when misremembered as $protocolVersion', async (remembered) => {
    const { list, call } = await scripted({ revision, stateful: true }, remembered);
    expect((await list()).protocolVersion).toBe(revision);
    await call();
    expect(await call()).toMatchObject(placed);
  });
});

describe('the 2026 probe', () => {
  it.each<[string, (respond: Responder) => void]>([
    ['400 with an error of its own', (respond) => respond.error(-32000, 'Unsupported protocol version', 400)],
    ['a 404 in plain text', (respond) => respond.http(404, 'No session')],
    ['method not found', (respond) => respond.error(-32601, 'Method not found')],
    [
      'an error without an id',
      (respond) => respond.http(200, { jsonrpc: '2.0', id: null, error: { code: -1 } }),
    ],
    [
      'a list of older revisions',
      (respond) => respond.error(-32022, 'No', 400, { supported: ['2025-06-18'] }),
    ],
    ['an empty result', (respond) => respond.result({})],
    ['an empty 200', (respond) => respond.http(200, '', { 'content-type': 'application/json' })],
    ['202', (respond) => respond.http(202)],
    ['204', (respond) => respond.http(204)],
    ["a firewall's 403", (respond) => respond.http(403)],
    ['500', (respond) => respond.http(500)],
    ['a reset', (respond) => respond.drop()],
    ['silence', (respond) => respond.hang()],
  ])('gives way to the handshake when it meets %s', async (_answer, refuse) => {
    const { list } = await scripted({
      intercept: on('server/discover', (_request, respond) => refuse(respond)),
    });
    expect((await list()).protocolVersion).toBe('2025-06-18');
  });

  it.each([429, 503])('does not read a passing %i as an older server', async (status) => {
    const { server, list } = await scripted({ revision: '2026-07-28' });
    server.intercept = (_request, respond) =>
      server.requests.length === 1 && respond.http(status, '', { 'retry-after': '0' });
    expect((await list()).protocolVersion).toBe('2026-07-28');
  });
});

describe('the handshake', () => {
  it('puts up with a bare result and a refused notification', async () => {
    const { call } = await scripted({
      intercept({ method }, respond) {
        if (method === 'initialize') respond.result({ protocolVersion: '2025-03-26' });
        if (method === 'notifications/initialized') respond.error(-32601, 'Method not found', 400);
      },
    });
    expect(await call()).toMatchObject(placed);
  });

  it('settles the version header, and opens no standing stream', async () => {
    const { server, call, steps } = await scripted({ revision: '2025-03-26', stateful: true });
    await call();
    expect(steps()).toEqual(['server/discover', 'initialize', 'notifications/initialized', 'tools/call']);
    expect(server.calls[0]?.headers['mcp-protocol-version']).toBe('2025-03-26');
  });

  it('is made again, with no failed call, when a server moves to 2026', async () => {
    const { server, call } = await scripted();
    await call();
    server.revision = '2026-07-28';
    expect(await call()).toMatchObject(placed);
    expect(server.calls).toHaveLength(2);
  });
});

it.each(realServers)('lists and calls $name', async ({ start, revision }) => {
  const server = await start();
  onTestFinished(server.close);
  const { protocolVersion, transport, tools } = await clientOf(server.url).list();
  expect(protocolVersion).toBe(revision);
  const { bindings } = findHeaderBindings((tools as any[]).find(({ name }) => name === 'echo').inputSchema);
  const { call, connection } = clientOf(server.url, { protocolVersion, transport });
  const messages = ['one', ' twö ', '三'];
  const echo = (message: string) =>
    call({ name: 'echo', argumentsJson: JSON.stringify({ message }), headerBindings: bindings });
  expect(await Promise.all(messages.map(echo))).toMatchObject(
    messages.map((text) => answeredWith(`Echo: ${text}`)),
  );
  expect(await call({ name: 'withdrawn' })).toMatchObject({ staleCatalog: true });
  await connection.close();
});

it("tells whether one merchant's session works under another's token", async () => {
  const check = async (options: Parameters<typeof scripted>[0]) => {
    const { server } = await scripted(options);
    return sessionWorksUnder(egress, { url: server.url, token: 'token-north' }, 'token-south', limits);
  };
  const tokens = { 'token-north': 'anyone', 'token-south': 'anyone' };
  expect(await check({ stateful: true })).toBe(false);
  expect(await check({ revision: '2024-11-05' })).toBe(false);
  expect(await check({ stateful: true, tokens })).toBe(true);
  expect(await check({ revision: '2024-11-05', tokens })).toBe(true);
  expect(await check({})).toBeUndefined();
});
