import * as contracts from '@toolyard/contracts';
import { startPlatform } from '@toolyard/testing/platform';
import { callerToken, internalToken } from '@toolyard/testing/settings';
import { createPartner, registerTenant } from '@toolyard/testing/tenants';
import { startToolServer } from '@toolyard/testing/tool-server';
import { afterAll, expect, it } from 'vitest';
import { readFileSync } from 'node:fs';

const spareToken = 'the-next-internal-token';
const platform = await startPlatform({ settings: { TOOLYARD_SPARE_INTERNAL_TOKENS: spareToken } });
const server = await startToolServer();
afterAll(() => platform.stop().then(() => server.close()));

const rpcs = Object.values<any>(contracts)
  .filter((contract) => contract.methods && contract !== contracts.MultiplexServiceDefinition)
  .flatMap((contract) =>
    Object.entries<any>(contract.methods).map(([key, method]) => ({ contract, key, method })),
  );

/** What each RPC makes of an empty request: `ok`, or a failure's code. */
async function askEveryRpc(token) {
  const codes: Record<string, string> = {};
  for (const { contract, key, method } of rpcs) {
    const answer: any = platform.client(contract, token)[key](method.requestType.decode(new Uint8Array()));
    const first = method.responseStream ? answer.next().finally(() => answer.return()) : answer;
    codes[`${contract.name}/${method.name}`] = await first.then(
      () => 'ok',
      ({ code }) => code,
    );
  }
  return codes;
}

it('refuses every RPC to a token that it does not know', async () => {
  expect(new Set(Object.values(await askEveryRpc('a-guess')))).toEqual(new Set(['unauthorized']));
});

it('serves every RPC to the internal token, and refuses an empty request without failing', async () => {
  const unexpected = ['unauthorized', 'forbidden', 'unavailable', 'internal'];
  const codes = Object.entries(await askEveryRpc(internalToken));
  expect(codes.filter(([, code]) => unexpected.includes(code))).toEqual([]);
});

it('opens to a caller token exactly the RPCs that the docs list', async () => {
  const rows = readFileSync('docs/grpc.md', 'utf8').matchAll(/^\| `toolyard\.\w+\.v1\.(\w+)` +\|(.*)\|$/gm);
  const listed = [...rows].flatMap(([, service, cell]) =>
    [...cell.matchAll(/`(\w+)`/g)].map(([, method]) => `${service}/${method}`),
  );
  const open = Object.entries(await askEveryRpc(callerToken)).filter(([, code]) => code !== 'forbidden');
  expect(open.map(([rpc]) => rpc).sort()).toEqual(listed.sort());
});

it('lets a caller token invoke a tool, but not approve it or pose as a turn', async () => {
  const { address } = await registerTenant(platform, await createPartner(platform), server);
  const executor = platform.client(contracts.ExecutorServiceDefinition, callerToken);
  const refund = { ...address, tool: 'storefront__refund_order' };
  const { invocation } = await executor.invoke(refund);
  expect(invocation?.status).toBe('awaiting_approval');

  const id = crypto.randomUUID();
  const turn_call = { invocation_id: id, session_id: id, turn_id: id, context: 'chat' } as const;
  await expect(executor.invoke({ ...refund, approved: true })).rejects.toMatchObject({ code: 'forbidden' });
  await expect(executor.invoke({ ...refund, turn_call })).rejects.toMatchObject({ code: 'forbidden' });
  expect(server.calls).toEqual([]);

  const catalog = await platform.client(contracts.CatalogServiceDefinition, callerToken).getCatalog(address);
  expect(JSON.stringify([catalog, invocation])).not.toContain('token-north');
});

it('takes a spare internal token, so that the token can change without a failed call', async () => {
  const partners = platform.client(contracts.PartnerServiceDefinition, spareToken);
  await expect(partners.listPartners({})).resolves.toHaveProperty('data');
});
