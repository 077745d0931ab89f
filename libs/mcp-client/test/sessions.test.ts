import { setTimeout as sleep } from 'node:timers/promises';
import { textResult, type RecordedRequest, type Responder } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { describe, expect, it } from 'vitest';
import { answeredWith, on, placed, scripted } from './client.ts';

/** A server that has restarted since the first call, and meets the old session id in its own way. */
async function restarted(answer?: (respond: Responder) => void) {
  const client = await scripted({ stateful: true });
  const { server } = client;
  await client.call();
  server.sessions.clear();
  const isStale = ({ headers }: RecordedRequest) => !server.sessions.has(String(headers['mcp-session-id']));
  server.intercept = on('tools/call', (request, respond) => isStale(request) && answer?.(respond));
  return client;
}

describe('a forgotten session', () => {
  it.each<[string, ((respond: Responder) => void) | undefined]>([
    ['404', undefined],
    ['400 with a refusal', (respond) => respond.error(-32600, 'No valid session ID provided', 400)],
    ['401', (respond) => respond.http(401, 'Unauthorized: Session not found')],
  ])('that answers %s costs one handshake and no call', async (_answer, answer) => {
    const { server, call, count } = await restarted(answer);
    expect(await Promise.all(Array.from({ length: 5 }, () => call()))).toMatchObject(Array(5).fill(placed));
    expect([count('initialize'), server.calls.length]).toEqual([2, 6]);
  });

  it.each<[string, (respond: Responder) => void]>([
    ['400 with -32000', (respond) => respond.error(-32000, 'Bad Request: Server not initialized', 400)],
    ['a bare 400', (respond) => respond.http(400)],
    ['200 with an error', (respond) => respond.error(-32001, 'Session expired')],
    [
      'an event that is not JSON-RPC',
      (respond) => respond.stream().write('data: {"error":"Who are you?"}\n\n'),
    ],
    ['an event in plain text', (respond) => respond.stream().end('event: error\ndata: Invalid session\n\n')],
  ])('that answers %s leaves one call in doubt, and the next recovers', async (_answer, answer) => {
    const { call, count } = await restarted(answer);
    expect(await call()).toMatchObject({ kind: 'in_doubt' });
    expect(count('tools/call')).toBe(2);
    expect(await call()).toMatchObject(placed);
  });

  it('that only ever answers 500 is replaced after three calls', async () => {
    const { call } = await restarted((respond) => respond.http(500));
    const outcomes = [await call(), await call(), await call(), await call()];
    expect(outcomes.map(({ kind }) => kind)).toEqual(['in_doubt', 'in_doubt', 'in_doubt', 'answered']);
  });

  it('is replaced once for a call, not without end', async () => {
    const intercept = on('tools/call', (_request, respond) => respond.http(404));
    const { call, count } = await scripted({ stateful: true, intercept });
    expect(await call()).toMatchObject({ kind: 'not_run' });
    expect(count('tools/call')).toBe(2);
  });
});

it('lets one waiter leave a shared handshake without failing the others', async () => {
  const leaver = new AbortController();
  const { call } = await scripted({ intercept: on('initialize', () => leaver.abort()) });
  expect(await Promise.all([call({ signal: leaver.signal }), call()])).toMatchObject([
    { kind: 'not_run', code: 'cancelled' },
    placed,
  ]);
});

it('does not hold a waiter to the timeout of the call that began the handshake', async () => {
  const { server, call, count } = await scripted();
  server.intercept = on('initialize', (_request, respond) => count('initialize') === 1 && respond.hang());
  const hasty = call({ timeoutMs: 1000 });
  expect(await Promise.all([hasty, call()])).toMatchObject([{ kind: 'not_run' }, placed]);
});

it.each(['2024-11-05', '2025-06-18'])(
  'closes a %s session only after its calls have finished',
  async (revision) => {
    const { server, call, connection } = await scripted({ revision, stateful: true });
    server.onCall = async () => {
      await connection.close();
      await sleep(30);
      return textResult(`${server.sessions.size} open`);
    };
    expect(await call()).toMatchObject(answeredWith('1 open'));
    await until(() => server.sessions.size === 0);
  },
);

describe('over HTTP+SSE', () => {
  it('a lost stream leaves its call in doubt at once, and the next call reconnects', async () => {
    const { server, call } = await scripted({ revision: '2024-11-05' });
    const { onCall } = server;
    server.onCall = (_call, respond) => {
      respond.http(202);
      for (const { stream } of server.sessions.values()) stream?.destroy();
    };
    expect(await call()).toMatchObject({ kind: 'in_doubt', code: 'tool_server_unreachable' });
    server.onCall = onCall;
    expect(await call()).toMatchObject(placed);
  });

  it('a session that is forgotten while its stream stays open costs no call', async () => {
    const { server, call } = await scripted({ revision: '2024-11-05' });
    await call();
    const [old] = server.sessions.values();
    server.sessions.clear();
    expect(await call()).toMatchObject(placed);
    await until(() => old?.stream?.destroyed);
  });
});
