import { setTimeout as sleep } from 'node:timers/promises';
import { Egress } from '@toolyard/egress';
import { revisions, textResult, writeTool, type Responder } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { describe, expect, it } from 'vitest';
import { findHeaderBindings, ServerConnection } from '../src/index.ts';
import { answeredWith, clientOf, limits, on, placed, scripted } from './client.ts';

describe('the verdict on a call that was sent', () => {
  type Case = [string, (respond: Responder) => void, string, string];
  const rpc =
    (kind: string, code: string) =>
    (number: number): Case => [`error ${number}`, (respond) => respond.error(number, 'No'), kind, code];
  const unreadable = 'tool_server_protocol_error';
  it.each<Case>([
    ['429', (respond) => respond.http(429), 'not_run', 'tool_server_rate_limited'],
    ['401', (respond) => respond.http(401), 'refused', 'tool_server_unauthorized'],
    ['403', (respond) => respond.http(403), 'refused', 'tool_server_unauthorized'],
    [
      'a 307 elsewhere',
      (respond) => respond.http(307, '', { location: 'http://127.0.0.2/' }),
      'refused',
      unreadable,
    ],
    ...[-32700, -32600, -32601, -32602, -32020, -32021, -32022].map(rpc('refused', 'tool_call_refused')),
    ...[-32603, -32000, -32001, -32023, 1].map(rpc('in_doubt', 'tool_server_error')),
    [
      'a refusal of its own output',
      (respond) => respond.error(-32602, 'Invalid tools/call result: x'),
      'in_doubt',
      'tool_output_refused',
    ],
    [
      'a refusal code in a 500',
      (respond) => respond.error(-32602, 'No', 500),
      'in_doubt',
      'tool_server_error',
    ],
    [
      "another API's error code",
      (respond) => respond.http(400, { error: { code: -32602 } }),
      'in_doubt',
      unreadable,
    ],
    ['503', (respond) => respond.http(503), 'in_doubt', 'tool_server_error'],
    ['303', (respond) => respond.http(303, '', { location: '/done' }), 'in_doubt', unreadable],
    ['a 404 with no session', (respond) => respond.http(404), 'in_doubt', unreadable],
    ['202', (respond) => respond.http(202), 'in_doubt', unreadable],
    ['half of a reply', (respond) => respond.http(200, '{"jsonrpc":"2.0","resu'), 'in_doubt', unreadable],
    [
      "another request's reply",
      (respond) => respond.http(200, { id: 99, result: {} }),
      'in_doubt',
      unreadable,
    ],
    ['a null result', (respond) => respond.result(null), 'in_doubt', unreadable],
    ['an unknown result type', (respond) => respond.result({ resultType: 'task' }), 'in_doubt', unreadable],
    ['a stream that ends early', (respond) => respond.stream().end(': bye\n\n'), 'in_doubt', unreadable],
    ['a reset', (respond) => respond.drop(), 'in_doubt', 'tool_server_unreachable'],
  ])('after %s, with no second try', async (_answer, answer, kind, code) => {
    const { server, call } = await scripted({ onCall: (_call, respond) => answer(respond) });
    expect(await call()).toMatchObject({
      kind,
      code,
      sent: true,
      detail: expect.stringContaining('At tools/call'),
    });
    expect(server.calls).toHaveLength(1);
  });

  it.each([
    ['2', 2000],
    ['Sun, 06 Nov 1994 08:49:37 GMT', 0],
    ['soon', undefined],
  ])('passes on Retry-After: %s, and keeps the session', async (value, retryAfterMs) => {
    const { call, count } = await scripted({
      stateful: true,
      onCall: (_call, respond) => respond.http(429, 'Too many for this session', { 'retry-after': value }),
    });
    for (let tries = 0; tries < 5; tries++)
      expect(await call()).toMatchObject({ kind: 'not_run', retryAfterMs });
    expect(count('initialize')).toBe(1);
  });

  it.each<[(respond: Responder) => void, boolean]>([
    [(respond) => respond.error(-32602, 'Unknown tool: place_cart'), true],
    [(respond) => respond.error(-32020, 'Header mismatch', 400), true],
    [(respond) => respond.result({ ...textResult('Tool place_cart not found'), isError: true }), true],
    [(respond) => respond.error(-32602, "Tool 'place_cart' does not exist"), true],
    [(respond) => respond.error(-32602, 'Tool not found: place_cart'), true],
    [(respond) => respond.error(-32602, 'sku is required'), false],
    [(respond) => respond.result({ ...textResult('Order not found'), isError: true }), false],
    [
      (respond) =>
        respond.result({ ...textResult('Error executing tool get_order: order not found'), isError: true }),
      false,
    ],
  ])('says whether the catalog is stale (%#)', async (answer, staleCatalog) => {
    const { call } = await scripted({ onCall: (_call, respond) => answer(respond) });
    expect(await call()).toMatchObject({ staleCatalog });
  });
});

describe('a call that was never sent', () => {
  const unsent = { kind: 'not_run', sent: false };

  it.each([undefined, '2026-07-28'])('had no connection (remembered: %s)', async (protocolVersion) => {
    const { server, call } = await scripted({}, { protocolVersion });
    await server.close();
    expect(await call()).toMatchObject({ ...unsent, code: 'tool_server_unreachable' });
  });

  it.each<(respond: Responder) => void>([
    (respond) => respond.http(500),
    (respond) => respond.drop(),
    (respond) => respond.hang(),
    (respond) => respond.error(-32602, 'No'),
  ])('had a failed handshake, which the next call makes again (%#)', async (answer) => {
    const { server, call, count } = await scripted({
      intercept: on('initialize', (_request, respond) => answer(respond)),
    });
    expect(await call({ timeoutMs: 300 })).toMatchObject(unsent);
    expect([count('tools/call'), count('notifications/cancelled')]).toEqual([0, 0]);
    server.intercept = () => {};
    expect(await call()).toMatchObject(placed);
  });

  it('was cancelled beforehand', async () => {
    const { call, steps } = await scripted({ revision: '2026-07-28' }, { protocolVersion: '2026-07-28' });
    expect(await call({ signal: AbortSignal.abort() })).toMatchObject({ ...unsent, code: 'cancelled' });
    expect(steps()).toEqual([]);
  });

  it('is refused for a bad token or a forbidden address', async () => {
    const { server, call } = await scripted({}, { token: 'revoked' });
    expect(await call()).toMatchObject({ kind: 'refused', code: 'tool_server_unauthorized', sent: false });
    const guarded = new ServerConnection(new Egress([]), { url: server.url, token: 'token-north' }, limits);
    const outcome = await guarded.callTool({ name: 'place_cart', argumentsJson: '{}', timeoutMs: 5000 });
    expect(outcome).toMatchObject({ kind: 'refused', code: 'address_not_allowed', sent: false });
  });
});

describe.each(revisions)('under %s', (revision) => {
  it('a timeout leaves the call in doubt and cancels it, and a late reply harms no other', async () => {
    const { server, call, count } = await scripted({ revision });
    await call();
    let late: Responder | undefined;
    const { onCall } = server;
    server.onCall = (_call, respond) => void (late = respond);
    const outcome = await call({ timeoutMs: 250 });
    expect(outcome).toMatchObject({
      kind: 'in_doubt',
      code: 'tool_timeout',
      detail: expect.stringContaining('250 ms'),
    });
    const notices = revision === '2026-07-28' ? 0 : 1;
    await until(() => count('notifications/cancelled') === notices);
    late?.result(textResult('late'));
    server.onCall = onCall;
    expect(await call()).toMatchObject(placed);
  });

  it('64-bit integers and odd strings pass both ways unchanged', async () => {
    const { server, call } = await scripted({
      revision,
      onCall: (call) => ({ structuredContent: call.arguments }),
    });
    const argumentsJson = '{"id":9007199254740993,"note":"\\u0000\\ud800€"}';
    const structured_content = { id: 9007199254740993n, note: '\0\ud800€' };
    expect(await call({ argumentsJson })).toMatchObject({ result: { structured_content } });
    expect(server.calls[0]?.body).toContain(argumentsJson);
  });

  it('concurrent calls each get their own reply', async () => {
    const { call, count } = await scripted({
      revision,
      onCall: ({ name }) => sleep(20 - Number(name), textResult(name)),
    });
    const names = Array.from({ length: 20 }, (_, index) => String(index));
    expect(await Promise.all(names.map((name) => call({ name })))).toMatchObject(names.map(answeredWith));
    expect(count('server/discover')).toBe(1);
  });
});

it('leaves a call in doubt when its caller gives up after it was sent', async () => {
  const caller = new AbortController();
  const { call } = await scripted({ onCall: () => caller.abort() });
  expect(await call({ signal: caller.signal })).toMatchObject({ kind: 'in_doubt', code: 'cancelled' });
});

it.each(revisions)('sends the trace context to a %s server, if there is one', async (revision) => {
  const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
  const { server, call } = await scripted({ revision });
  await call({ traceparent, meta: { 'toolyard/user-id': 'u1' } });
  await call();
  expect(server.calls[0]?.meta).toMatchObject({ traceparent, 'toolyard/user-id': 'u1' });
  expect(server.calls[1]?.meta).not.toHaveProperty('traceparent');
});

it('gives two tenants no request id in common, which a careless server could mix up', async () => {
  const { server, call } = await scripted();
  await Promise.all([call(), clientOf(server.url, { token: 'token-south' }).call()]);
  expect(new Set(server.calls.map(({ id }) => id)).size).toBe(2);
});

it.each([
  ['text alone', textResult('Placed')],
  ['more fields', { ...textResult('Placed'), structuredContent: { total: 1, coupon: 'none' } }],
  ['an error of another shape', { ...textResult('Placed'), structuredContent: { why: 1 }, isError: true }],
])('keeps an answer of %s, whatever the output schema promised', async (_shape, reply) => {
  const outputSchema = {
    type: 'object',
    properties: { total: {} },
    required: ['total'],
    additionalProperties: false,
  };
  const { server, list, call } = await scripted({
    tools: [writeTool('place_cart', {}, { outputSchema })],
    onCall: () => reply,
  });
  await list();
  expect(await call()).toMatchObject(answeredWith('Placed'));
  expect(server.calls).toHaveLength(1);
});

it('sends empty arguments as an object', async () => {
  expect(await (await scripted()).call({ argumentsJson: '' })).toMatchObject(placed);
});

it('follows a redirect to the other spelling of its URL', async () => {
  const { server, call } = await scripted({
    intercept: ({ path }, respond) => path === '/mcp' && respond.http(307, '', { location: '/mcp/' }),
  });
  expect(await call()).toMatchObject(placed);
  expect(server.calls).toHaveLength(1);
});

it.each<[object, object, boolean?]>([
  [{}, { content: [] }],
  [{ content: null, structuredContent: null }, { content: [] }],
  [{ content: 'Placed' }, textResult('Placed')],
  [{ content: [null, { text: 'Placed' }] }, textResult('Placed')],
  [{ content: [{ type: 'text', text: { id: 1 } }] }, textResult('{"id":1}')],
  [{ order: 7 }, textResult('{"order":7}')],
  [{ content: [{ type: 'hologram', uri: 'a:b' }] }, { content: [{ type: 'hologram', uri: 'a:b' }] }],
  [{ structuredContent: [0] }, { content: [], structured_content: [0] }],
  [{ ...textResult('No stock'), isError: true }, textResult('No stock'), true],
])('takes the result %j as an answer', async (reply, result, isError = false) => {
  const { call } = await scripted({ onCall: () => reply });
  expect(await call()).toEqual({
    kind: 'answered',
    result,
    isError,
    staleCatalog: false,
    outputRefused: false,
  });
});

describe('a 2026 call', () => {
  const revision = '2026-07-28';
  const moreInput = (fields: object) => ({ resultType: 'input_required', ...fields });

  it('carries its name and annotated arguments in headers', async () => {
    const bound = (type: string, header: string) => ({ type, 'x-mcp-header': header });
    const { bindings } = findHeaderBindings({
      properties: {
        id: bound('integer', 'Id'),
        gone: bound('string', 'Gone'),
        to: { properties: { city: bound('string', 'City'), rush: bound('boolean', 'Rush') } },
      },
    });
    const { server, call } = await scripted({ revision });
    const argumentsJson = '{"id":9007199254740993,"gone":null,"to":{"city":"a\\r\\nb","rush":false}}';
    expect(await call({ name: '注文', argumentsJson, headerBindings: bindings })).toMatchObject({
      kind: 'answered',
    });
    expect(
      Object.entries(server.calls[0]!.headers).filter(([name]) => name.startsWith('mcp-param-')),
    ).toEqual([
      ['mcp-param-id', '9007199254740993'],
      ['mcp-param-city', '=?base64?YQ0KYg==?='],
      ['mcp-param-rush', 'false'],
    ]);
  });

  it('goes on through rounds that carry only state, each under a new id', async () => {
    const requestState = 'for token-north';
    const { server, call } = await scripted({
      revision,
      onCall: ({ params }) =>
        params.requestState === requestState ? textResult('Done') : moreInput({ requestState }),
    });
    expect(await call()).toMatchObject(answeredWith('Done'));
    expect(new Set(server.calls.map(({ id }) => id)).size).toBe(2);
  });

  it.each<[string, (respond: Responder) => void, number]>([
    ['is refused', (respond) => respond.http(429), 2],
    [
      'asks for input',
      (respond) => respond.result(moreInput({ inputRequests: { a: {} }, requestState: 's' })),
      2,
    ],
    ['never finishes', (respond) => respond.result(moreInput({ requestState: 's' })), 10],
  ])('is in doubt when a later round %s', async (_ending, answer, rounds) => {
    const { server, call } = await scripted({
      revision,
      onCall: ({ params }, respond) =>
        params.requestState ? answer(respond) : moreInput({ requestState: 's' }),
    });
    expect(await call()).toMatchObject({ kind: 'in_doubt' });
    expect(server.calls).toHaveLength(rounds);
  });
});
