import { request } from 'node:http';
import { createPartner, ok } from '@toolyard/testing/http';
import { listenOnLoopback } from '@toolyard/testing/loopback';
import { startPlatform } from '@toolyard/testing/platform';
import { startToolServer } from '@toolyard/testing/tool-server';
import { afterAll, expect, it } from 'vitest';
import { runScenario } from './run-scenario.ts';

const platform = await startPlatform();
const shop = await startToolServer();
const tenant = (await createPartner(platform.url)).tenant();
ok(await tenant.register(shop), 201);
const { api_key } = ok(await tenant.post('/keys/'), 201);

// The suite cannot send a key, so this adds one and changes nothing else.
const relay = await listenOnLoopback((incoming, response) => {
  const headers = { ...incoming.headers, authorization: `Bearer ${api_key}` };
  const relayed = request(`${tenant.url}/mcp`, { method: incoming.method, headers }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
  );
  incoming.pipe(relayed.on('error', (error) => response.destroy(error)));
});
const subject = { url: `${relay.origin}/mcp` };

afterAll(async () => {
  await relay.close();
  await platform.stop();
  await shop.close();
});

it.each([
  ['server-initialize', '2025-06-18', 2],
  ['server-initialize', '2025-11-25', 2],
  ['ping', '2025-06-18', 2],
  ['ping', '2025-11-25', 2],
  ['tools-list', '2025-06-18', 2],
  ['tools-list', '2025-11-25', 3],
  ['tools-list', '2026-07-28', 4],
  ['prompts-list', '2025-11-25', 2],
  ['prompts-list', '2026-07-28', 2],
  ['resources-list', '2025-11-25', 2],
  ['resources-list', '2026-07-28', 2],
  ['sep-2164-resource-not-found', '2026-07-28', 4],
  ['server-sse-multiple-streams', '2026-07-28', 1],
  ['dns-rebinding-protection', '2025-11-25', 2],
  ['dns-rebinding-protection', '2026-07-28', 2],
  ['http-header-validation', '2026-07-28', 14],
  ['caching', '2026-07-28', 7],
])('passes %s under %s', async (scenario, revision, checks) => {
  const { output, passed, ...report } = await runScenario(subject, scenario, revision);
  expect(report, output).toEqual({ exitCode: 0, failed: [], warned: [] });
  expect(passed).toHaveLength(checks);
});

it("passes the checks of server-stateless that call none of the suite's own tools", async () => {
  const { output, passed, failed } = await runScenario(subject, 'server-stateless', '2026-07-28');
  expect(failed, output).toEqual([
    'sep-2575-server-rejects-undeclared-capability',
    'sep-2575-missing-capability-http-400',
    'sep-2575-http-server-no-independent-requests-on-stream',
    'sep-2575-server-no-log-without-loglevel',
  ]);
  expect(passed).toHaveLength(21);
});
