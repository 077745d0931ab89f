import { DiscoveryServiceDefinition, type DiscoverToolsRequest } from '@toolyard/contracts';
import { parseJson } from '@toolyard/json';
import { startPlatform, type Platform } from '@toolyard/testing/platform';
import { callerToken } from '@toolyard/testing/settings';
import { readTool, revisions, startToolServer, type ToolServerOptions } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';

let platform: Platform;
beforeAll(async () => {
  const settings = { TOOLYARD_PRIVATE_NETWORKS: '127.0.0.1/32', TOOLYARD_MAX_TOOLS: '50' };
  platform = await startPlatform({ services: ['discovery'], settings });
});
afterAll(() => platform.stop());

async function serve(options: Partial<ToolServerOptions> = {}) {
  const server = await startToolServer(options);
  onTestFinished(server.close);
  const request = { url: server.url, auth_token: 'token-north', allowed_hosts: ['127.0.0.1'] };
  const discover = (changes: Partial<DiscoverToolsRequest> = {}, signal?: AbortSignal) =>
    platform.client(DiscoveryServiceDefinition).discoverTools({ ...request, ...changes }, { signal });
  return { server, request, discover };
}

it.each(revisions)('reports the tools of a %s server, calls none and leaves no session', async (revision) => {
  const { server, discover } = await serve({ revision, stateful: true });
  const found = await discover();
  const transport = revision === '2024-11-05' ? 'http+sse' : 'streamable-http';
  expect(found).toMatchObject({ protocol_version: revision, transport, skipped: [] });
  expect(parseJson(found.tools_json)).toEqual(server.tools);
  expect(server.calls).toEqual([]);
  await until(() => server.sessions.size === 0);
});

it("asks with each merchant's own token", async () => {
  const { discover } = await serve({ tools: (merchant) => [{ name: merchant }] });
  const lists = await Promise.all([discover(), discover({ auth_token: 'token-south' })]);
  expect(lists.map((list) => list.tools_json)).toEqual(['[{"name":"north"}]', '[{"name":"south"}]']);
});

it('skips the probe for a remembered revision', async () => {
  const { server, discover } = await serve();
  await discover({ protocol_version: '2025-06-18', transport: 'streamable-http' });
  expect(server.requests[0]?.method).toBe('initialize');
});

it('reports a tool that may not be called as skipped', async () => {
  const tools = [readTool('routed', { zone: { type: 'string', 'x-mcp-header': '' } })];
  const { discover } = await serve({ revision: '2026-07-28', tools });
  expect(await discover()).toMatchObject({
    tools_json: '[]',
    skipped: [{ name: 'routed', reason: 'invalid_header_annotation' }],
  });
});

it("carries a list beyond gRPC's default message size", async () => {
  const tools = Array.from({ length: 50 }, (_, index) => ({
    name: `t${index}`,
    description: 'x'.repeat(100_000),
  }));
  expect((await (await serve({ tools })).discover()).tools_json).toBe(JSON.stringify(tools));
});

it('refuses a bad URL, an unlisted host or a private address before it connects', async () => {
  const { server, discover } = await serve();
  await expect(discover({ url: 'shop' })).rejects.toMatchObject({ status: 422, code: 'invalid_url' });
  await expect(discover({ allowed_hosts: ['shop.example'] })).rejects.toMatchObject({
    status: 400,
    code: 'host_not_allowed',
    message: 'That tool server host is not allowed by the platform.',
  });
  const outside = { url: server.url.replace('127.0.0.1', '127.0.0.2'), allowed_hosts: ['127.0.0.2'] };
  await expect(discover(outside)).rejects.toMatchObject({ status: 400, code: 'address_not_allowed' });
  expect(server.requests).toEqual([]);
});

it('says why a server cannot be used, and logs no token', async () => {
  const { server, discover } = await serve({
    tools: Array.from({ length: 51 }, (_, index) => readTool(`t${index}`)),
  });
  await expect(discover({ auth_token: 'token-west' })).rejects.toMatchObject({
    status: 422,
    code: 'tool_server_unauthorized',
  });
  await expect(discover()).rejects.toMatchObject({
    status: 502,
    code: 'tool_server_protocol_error',
    message: expect.stringContaining('limit of 50 tools'),
  });
  await server.close();
  await expect(discover()).rejects.toMatchObject({ status: 502, code: 'tool_server_unreachable' });
  expect(platform.log.join()).not.toMatch(/token-(north|west)/);
});

it('hangs up on the server when its caller leaves', async () => {
  const caller = new AbortController();
  let hungUp = false;
  const { discover } = await serve({
    intercept({ method }, respond) {
      if (method !== 'tools/list') return;
      respond.stream().on('close', () => (hungUp = true));
      caller.abort();
    },
  });
  await expect(discover({}, caller.signal)).rejects.toThrow();
  await until(() => hungUp);
});

it('is closed to callers outside the platform', async () => {
  const { server, request } = await serve();
  const outsider = platform.client(DiscoveryServiceDefinition, callerToken);
  await expect(outsider.discoverTools(request)).rejects.toMatchObject({ status: 403 });
  expect(server.requests).toEqual([]);
});
