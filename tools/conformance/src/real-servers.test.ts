// The whole way from registration to a call, against servers that are not our own.
import { ExecutorServiceDefinition } from '@toolyard/contracts';
import { startPlatform } from '@toolyard/testing/platform';
import { realServers } from '@toolyard/testing/real-servers';
import { createPartner, registerTenant, type TestTenant } from '@toolyard/testing/tenants';
import { readTool, startToolServer } from '@toolyard/testing/tool-server';
import { afterAll, expect, it, onTestFinished } from 'vitest';

const platform = await startPlatform({ services: ['executor'] });
afterAll(() => platform.stop());

async function register(server: { url: string; close: () => Promise<void> }) {
  onTestFinished(server.close);
  return registerTenant(platform, await createPartner(platform), server);
}

async function invoke({ address }: TestTenant, name: string, args: object) {
  const request = { ...address, tool: `storefront__${name}`, arguments_json: JSON.stringify(args) };
  return (await platform.client(ExecutorServiceDefinition).invoke(request)).invocation;
}

it.each(realServers)('registers and calls $name', async ({ start, revision }) => {
  const tenant = await register(await start());
  expect(tenant.server.protocol_version).toBe(revision);
  expect(tenant.server.skipped.filter(({ reason }) => reason !== 'task_required')).toEqual([]);
  expect(await invoke(tenant, 'echo', { message: ' 三 ' })).toMatchObject({
    status: 'succeeded',
    result_json: expect.stringContaining('Echo:  三 '),
  });
});

it('calls tools of each schema dialect, beside ones that are skipped with a reason', async () => {
  const tool = (name: string, fields: object) =>
    readTool(
      name,
      {},
      { inputSchema: { type: 'object', properties: { sku: { type: 'string' } }, ...fields } },
    );
  const tools = [
    tool('older', { $schema: 'http://json-schema.org/draft-07/schema#' }),
    tool('newer', { $schema: 'https://json-schema.org/draft/2020-12/schema' }),
    tool('unlabelled', {}),
    readTool('open', {}, { inputSchema: {}, outputSchema: { $ref: '#/$defs/gone' } }),
    tool('dangling', { $ref: '#/$defs/gone' }),
    tool('older', {}),
  ];
  const tenant = await register(await startToolServer({ tools }));
  expect(Object.fromEntries(tenant.server.skipped.map(({ name, reason }) => [name, reason]))).toEqual({
    dangling: 'invalid_schema',
    older: 'duplicate_name',
  });
  for (const name of ['older', 'newer', 'unlabelled', 'open']) {
    expect(await invoke(tenant, name, { sku: 'A1' })).toMatchObject({ status: 'succeeded' });
  }
});
