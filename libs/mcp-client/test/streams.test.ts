import type { ServerResponse } from 'node:http';
import { setImmediate as tick } from 'node:timers/promises';
import { sseEvent, textResult, type Responder } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { describe, expect, it } from 'vitest';
import { answeredWith, scripted } from './client.ts';

const reply = (id: unknown, text = 'Dönë ✓') => ({ jsonrpc: '2.0', id, result: textResult(text) });
const done = answeredWith('Dönë ✓');
const progress = { jsonrpc: '2.0', method: 'notifications/progress', params: { progress: 1 } };

it.each<[string, (id: unknown, respond: Responder) => unknown]>([
  [
    'after comments and notifications',
    (id, respond) => respond.stream().end(`: hi\n\n${sseEvent(progress)}${sseEvent(reply(id))}`),
  ],
  ['in a stream that stays open', (id, respond) => respond.stream().write(sseEvent(reply(id)))],
  ['without its closing blank line', (id, respond) => respond.stream().end(sseEvent(reply(id)).trimEnd())],
  [
    'over several lines, with CRLF',
    (id, respond) =>
      respond
        .stream()
        .end(`data: ${JSON.stringify(reply(id), null, 1).replaceAll('\n', '\r\ndata: ')}\r\n\r\n`),
  ],
  [
    'after a byte order mark',
    (id, respond) => respond.stream().end(`\ufeffdata: ${JSON.stringify(reply(id))}\n\n`),
  ],
  ['in a batch', (id, respond) => respond.http(200, [progress, reply(id)])],
  [
    'with its id as a string, beside a null error',
    (id, respond) => respond.http(200, { ...reply(String(id)), error: null }),
  ],
  ['as JSON labelled a stream', (id, respond) => respond.stream().end(JSON.stringify(reply(id)))],
  ['as a stream labelled text', (id, respond) => respond.http(200, sseEvent(reply(id)))],
  [
    'a byte at a time',
    async (id, respond) => {
      const stream = respond.stream();
      for (const byte of Buffer.from(sseEvent(reply(id)))) await tick(stream.write(Buffer.of(byte)));
    },
  ],
])('reads a reply that comes %s', async (_manner, answer) => {
  const { call } = await scripted({ onCall: ({ id }, respond) => void answer(id, respond) });
  expect(await call()).toMatchObject(done);
});

it.each(['2024-11-05', '2025-11-25'])(
  "answers a %s server's ping and declines its other requests",
  async (revision) => {
    const { server, call } = await scripted({ revision });
    const answers = () =>
      server.requests.filter(({ body, method }) => body && !method).map(({ body }) => JSON.parse(body));
    server.onCall = async ({ id }, respond) => {
      const stream = [...server.sessions.values()][0]?.stream ?? respond.stream();
      // A server counts its own ids, so one may equal the call's.
      stream.write(sseEvent({ jsonrpc: '2.0', id, method: 'ping' }));
      await until(() => answers().length === 1);
      stream.write(sseEvent({ jsonrpc: '2.0', id: 's', method: 'sampling/createMessage' }));
      await until(() => answers().length === 2);
      if (revision === '2024-11-05') respond.http(202);
      stream.write(sseEvent(reply(id)));
    };
    expect(await call()).toMatchObject(done);
    expect(answers()).toMatchObject([
      { id: server.calls[0]?.id, result: {} },
      { id: 's', error: { code: -32601 } },
    ]);
  },
);

describe('a broken stream with event ids', () => {
  async function broken(
    resume: (respond: Responder, id: unknown, gets: number) => void,
    revision = '2025-11-25',
  ) {
    const client = await scripted({
      revision,
      stateful: true,
      onCall(_call, respond) {
        respond.stream().write('id: e1\nretry: 10\ndata:\n\n', () => setTimeout(() => respond.drop(), 20));
      },
      intercept: ({ httpMethod }, respond) =>
        httpMethod === 'GET' && resume(respond, client.server.calls[0]?.id, client.count('GET')),
    });
    return client;
  }

  it('is resumed from the last whole event, without running the tool again', async () => {
    const { server, call } = await broken((respond, id, gets) => {
      respond
        .stream()
        .end([`${sseEvent(progress, 'e2')}id: e3\ndata: {"js`, '', sseEvent(reply(id))][gets - 1]);
    });
    expect(await call()).toMatchObject(done);
    expect(server.requests.flatMap(({ headers }) => headers['last-event-id'] ?? [])).toEqual([
      'e1',
      'e2',
      'e2',
    ]);
    expect(server.calls).toHaveLength(1);
  });

  it.each<[string, (respond: Responder) => void]>([
    ['404', (respond) => respond.http(404)],
    ['401', (respond) => respond.http(401)],
    ['429', (respond) => respond.http(429)],
    ['a refusal', (respond) => respond.error(-32600, 'Unknown event', 400)],
    ['a refusal in a 200', (respond) => respond.error(-32600, 'Unknown event')],
    ['resets', (respond) => respond.drop()],
  ])('stays in doubt when resuming meets %s', async (_answer, answer) => {
    const { server, call } = await broken(answer);
    expect(await call()).toMatchObject({ kind: 'in_doubt', code: 'tool_server_unreachable' });
    expect(server.calls).toHaveLength(1);
  });

  it('is not resumed under 2026', async () => {
    const { call, count } = await broken(() => {}, '2026-07-28');
    expect([(await call()).kind, count('GET')]).toEqual(['in_doubt', 0]);
  });
});

describe('the limit on a result', () => {
  const limit = { TOOLYARD_MAX_RESULT_BYTES: 100_000 };
  const tooLarge = {
    kind: 'in_doubt',
    code: 'result_too_large',
    detail: expect.stringContaining('100000 bytes'),
  };

  it.each([
    ['JSON', '{"result":"', 'x'.repeat(50_000)],
    ['one event', 'data: "', 'x'.repeat(50_000)],
    ['the lines of one event', 'data: "\n', 'data: xxxx\n'.repeat(5000)],
    ['notifications', '\n', sseEvent(progress).repeat(500)],
  ])('hangs up on endless %s', async (_shape, start, more) => {
    let stream: ServerResponse | undefined;
    const { server, call } = await scripted({}, limit);
    server.onCall = async (_call, respond) => {
      (stream = respond.stream()).write(start);
      while (!stream.destroyed)
        await new Promise((written) => stream?.write(more, () => setImmediate(written)));
    };
    expect(await call()).toMatchObject(tooLarge);
    await until(() => stream?.destroyed);
  });

  it.each([{}, { streamReplies: true }, { revision: '2024-11-05' }])(
    'counts bytes, one result at a time: %o',
    async (options) => {
      const { call } = await scripted(
        { ...options, onCall: ({ name }) => textResult('€'.repeat(Number(name))) },
        limit,
      );
      expect(await call({ name: '34000' })).toMatchObject(tooLarge);
      for (let calls = 0; calls < 5; calls++) expect((await call({ name: '33000' })).kind).toBe('answered');
    },
  );
});
