import { stringifyJson } from '@toolyard/json';
import { readTool, type Responder, type ToolServerOptions } from '@toolyard/testing/tool-server';
import { describe, expect, it } from 'vitest';
import { on, scripted } from './client.ts';

const [a, b, c] = [readTool('a'), readTool('b'), readTool('c')];
const paged = (page: (cursor?: string) => object) => ({
  intercept: on('tools/list', ({ params }, respond) => respond.result(page(params.cursor))),
});

describe('pages', () => {
  it.each<[string, (cursor?: string) => object]>([
    ['end without a cursor', (cursor) => (cursor ? { tools: [c] } : { tools: [a, b], nextCursor: '2' })],
    ['end with null', () => ({ tools: [a, b, c], nextCursor: null })],
    ['repeat their cursor', (cursor) => ({ tools: cursor ? [c] : [a, b], nextCursor: 'more' })],
    ['always send an empty cursor', () => ({ tools: [a, b, c], nextCursor: '' })],
    [
      'go on after an empty cursor',
      (cursor) => (cursor === '' ? { tools: [c] } : { tools: [a, b], nextCursor: '' }),
    ],
    ['overlap', (cursor) => (cursor ? { tools: [b, c] } : { tools: [a, b], nextCursor: '2' })],
    ['start empty', (cursor) => (cursor ? { tools: [a, b, c] } : { tools: null, nextCursor: '2' })],
    [
      'hold the token in a cursor',
      (at) => (at === 'token-north' ? { tools: [c] } : { tools: [a, b], nextCursor: 'token-north' }),
    ],
  ])('yield each tool once when they %s', async (_habit, page) => {
    for (const revision of ['2025-06-18', '2026-07-28']) {
      expect((await (await scripted({ revision, ...paged(page) })).list()).tools).toEqual([a, b, c]);
    }
  });

  it('end at an empty cursor that the server then refuses', async () => {
    const intercept = on('tools/list', ({ params }, respond) =>
      params.cursor === ''
        ? respond.error(-32602, 'Bad cursor')
        : respond.result({ tools: [a], nextCursor: '' }),
    );
    expect((await (await scripted({ intercept })).list()).tools).toEqual([a]);
  });

  it('start over when the session ends between them', async () => {
    const { server, list, count } = await scripted({ stateful: true, tools: [a] });
    server.intercept = on('tools/list', () => count('tools/list') === 1 && server.sessions.clear());
    expect((await list()).tools).toEqual([a]);
  });
});

describe('tools', () => {
  it.each(['2025-11-25', '2026-07-28'])(
    'come from a %s server as written, however malformed',
    async (revision) => {
      const tools = [
        { name: 'bare', description: null, inputSchema: {} },
        readTool('dangling', {}, { outputSchema: { $ref: '#/$defs/gone' } }),
        readTool('wide', { id: { type: 'integer', maximum: 9223372036854775807n } }),
        { title: 'Nameless' },
        'nonsense',
        null,
      ];
      expect((await (await scripted({ revision, tools })).list()).tools).toEqual(tools);
    },
  );

  it('that differ under one name both stay', async () => {
    const rival = readTool('a', { id: { type: 'string' } });
    expect((await (await scripted({ tools: [a, rival, a] })).list()).tools).toEqual([a, rival]);
  });

  it('survive a neighbour that is nested without end', async () => {
    const deep = `${'{"items":'.repeat(50_000)}{"const":12345678901234567890}${'}'.repeat(50_000)}`;
    const tools = `[{"name":"deep","inputSchema":${deep}},{"name":"flat","id":9007199254740993}]`;
    const intercept = on('tools/list', ({ id }, respond) =>
      respond.http(200, `{"id":${id},"result":{"tools":${tools}}}`),
    );
    const listed = await (await scripted({ revision: '2026-07-28', intercept })).list();
    expect(stringifyJson(listed.tools[0])).toContain('nested deeper than 256 levels');
    expect(listed.tools[1]).toEqual({ name: 'flat', id: 9007199254740993n });
  });

  it('are skipped, with a reason, when the protocol forbids calling them', async () => {
    const routed = readTool('routed', { price: { type: 'number', 'x-mcp-header': 'Price' } });
    const tools = [a, routed, readTool('slow', {}, { execution: { taskSupport: 'required' } })];
    expect(await (await scripted({ revision: '2026-07-28', tools })).list()).toMatchObject({
      tools: [a],
      skipped: [
        { name: 'routed', reason: 'invalid_header_annotation', detail: expect.stringContaining('"price"') },
        { name: 'slow', reason: 'task_required' },
      ],
    });
    expect((await (await scripted({ tools })).list()).tools).toEqual([a, routed]);
  });

  it('are none on a server that declares none', async () => {
    const { list } = await scripted({
      intercept({ method }, respond) {
        if (method === 'initialize') respond.result({ protocolVersion: '2025-06-18', capabilities: {} });
        if (method === 'tools/list') respond.error(-32601, 'Method not found');
      },
    });
    expect((await list()).tools).toEqual([]);
  });
});

describe('a list over a limit', () => {
  const endless = paged((cursor = '') => ({ tools: [readTool(`t${cursor}`)], nextCursor: `${cursor}1` }));
  it.each<[object, Partial<ToolServerOptions>, string]>([
    [{ TOOLYARD_MAX_TOOLS: 3 }, {}, 'limit of 3 tools'],
    [{ TOOLYARD_MAX_LIST_PAGES: 4 }, endless, 'limit of 4 pages'],
    [{ TOOLYARD_MAX_LIST_BYTES: 400 }, {}, 'limit of 400 bytes'],
    [{ TOOLYARD_MAX_LIST_BYTES: 900 }, endless, 'limit of 900 bytes'],
    [
      { TOOLYARD_LIST_TIMEOUT_MS: 200 },
      { intercept: (_request, respond) => respond.hang() },
      'limit of 200 ms',
    ],
  ])('is refused under %o, quoting it', async (limit, options, quote) => {
    await expect((await scripted(options, limit)).list()).rejects.toThrow(quote);
  });

  it('is hung up on in the page that passes it', async () => {
    const intercept = on('tools/list', ({ params }, respond) =>
      params.cursor
        ? respond.stream().write(`{"result":"${'x'.repeat(6000)}`)
        : respond.result({ tools: [readTool('x'.repeat(3000))], nextCursor: '2' }),
    );
    const { list } = await scripted({ intercept }, { TOOLYARD_MAX_LIST_BYTES: 10_000 });
    await expect(list()).rejects.toThrow('limit of 10000 bytes');
  });

  it('is accepted at exactly the limit', async () => {
    const { list } = await scripted({}, { TOOLYARD_MAX_TOOLS: 4, TOOLYARD_MAX_LIST_PAGES: 1 });
    expect((await list()).tools).toHaveLength(4);
  });
});

describe('a server that cannot be used', () => {
  const [unauthorized, unreachable, notMcp] = ['unauthorized', 'unreachable', 'protocol_error'];
  const page = { 'content-type': 'text/html' };
  it.each<[string, (respond: Responder) => void, string]>([
    [unauthorized, (respond) => respond.http(401, 'Expired'), 'HTTP 401 (text/plain): "Expired"'],
    [unauthorized, (respond) => respond.http(403), 'At initialize, the tool server answered HTTP 403'],
    [unreachable, (respond) => respond.http(502), 'HTTP 502'],
    [unreachable, (respond) => respond.http(429, '', { 'retry-after': '60' }), 'HTTP 429'],
    [unreachable, (respond) => respond.drop(), 'lost the connection'],
    [
      notMcp,
      (respond) => respond.http(200, '<h1>Shop</h1>', page),
      'HTTP 200 (text/html) without a JSON-RPC reply',
    ],
    [
      notMcp,
      (respond) => respond.http(404, 'x'.repeat(1e6), page),
      'At initialize, the tool server answered HTTP 404',
    ],
    [notMcp, (respond) => respond.http(301, '', { location: '/v2/mcp' }), '/v2/mcp. Only'],
    [notMcp, (respond) => respond.result({ protocolVersion: '2031-01-01' }), '"2031-01-01"'],
  ])('is %s, and the error says what it did (%#)', async (code, answer, words) => {
    const { list } = await scripted({ intercept: (_request, respond) => answer(respond) });
    const error = await list().catch((error) => error);
    expect(error).toMatchObject({ status: code === unauthorized ? 422 : 502, code: `tool_server_${code}` });
    expect(error.message).toContain(words);
    expect(error.message.length).toBeLessThan(500);
  });

  it('is unreachable when nothing listens', async () => {
    const { server, list } = await scripted();
    await server.close();
    await expect(list()).rejects.toThrow(/could not be reached at 127.0.0.1:\d+ \(ECONNREFUSED\)/);
  });

  it('has the failed step named, and its session ended', async () => {
    const intercept = on('tools/list', (_request, respond) => respond.error(-32603, 'Database is down'));
    const { server, list } = await scripted({ stateful: true, intercept });
    await expect(list()).rejects.toThrow(
      'At tools/list, the tool server answered JSON-RPC error -32603: "Database',
    );
    expect(server.sessions.size).toBe(0);
  });

  it('cannot send the token to another origin', async () => {
    const other = await scripted();
    const location = other.server.url;
    const intercepts: ToolServerOptions['intercept'][] = [
      (_request, respond) => respond.http(307, '', { location }),
      ({ httpMethod }, respond) =>
        httpMethod === 'GET'
          ? respond.stream().write(`event: endpoint\ndata: ${location}\n\n`)
          : respond.http(405),
    ];
    for (const intercept of intercepts)
      await expect((await scripted({ intercept })).list()).rejects.toThrow(location);
    expect(other.steps()).toEqual([]);
  });
});
