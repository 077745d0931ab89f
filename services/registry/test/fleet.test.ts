import { readTool, shopTools, startToolServer } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { afterAll, describe, expect, it } from 'vitest';
import { failure, holdNextList, startRegistry } from './registry.ts';

const { platform, fleet, runtime, servers, activity, merchant, partnerWithServer } = await startRegistry({
  TOOLYARD_DISCOVERIES_PER_HOST: '4',
});
afterAll(() => platform.stop());

const startImport = ({ partner_id }, lines: string[], format = 'json_lines') =>
  fleet.startImport({ partner_id, format, content: Buffer.from(lines.join('\r\n')) });
const line = ({ mcp }, ref: string, auth_token: string) =>
  JSON.stringify({ ref, label: 'Storefront', url: mcp.url, auth_token, enable_tools: true });
const bindingOf = async ({ partner_id }, tenant_ref: string) =>
  (await runtime.resolveTenant({ partner_id, tenant_ref, with_servers: true })).servers[0];

async function completed({ partner_id }, started) {
  const job_id = (await started).job.id;
  return until(
    async () =>
      [(await fleet.getJob({ partner_id, job_id })).job].find(({ status }) => status === 'completed'),
    40_000,
  );
}

describe('an import', () => {
  it('fails each bad line alone, with its number and without its token', async () => {
    const partner = await partnerWithServer();
    const { url } = partner.mcp;
    const rows = [
      '\uFEFFMerchants;;;;',
      'Ref;Label;URL;Auth Token;Enable tools',
      `00123;Storefront;${url};token-north;TRUE`,
      ';;;;',
      `b;Storefront;${url};secret-revoked;yes`,
      `secret-slipped;c;Storefront;${url};`,
      `d;"Storefront;${url};secret-unclosed;no`,
      'e;Storefront;http://localhost/mcp;secret-elsewhere;no',
      `f;Storefront;${url};token-south;`,
    ];
    const job = await completed(partner, startImport(partner, rows, 'csv'));
    expect(job).toMatchObject({ total: 6, succeeded: 2, failed: 4 });
    expect(job.errors.map(({ line, ref, code }) => [line, ref, code])).toEqual([
      [5, 'b', 'tool_server_unauthorized'],
      [6, undefined, 'invalid_url'],
      [7, undefined, 'invalid_line'],
      [8, 'e', 'host_not_allowed'],
    ]);
    expect(JSON.stringify([job, platform.log])).not.toContain('secret-');
    const enabled = async (tenant_ref: string) =>
      (await servers.listToolServers({ ...partner, tenant_ref })).data[0].enable_tools;
    expect([await enabled('00123'), await enabled('f')]).toEqual([true, false]);
    await expect(fleet.getJob({ ...(await partnerWithServer()), job_id: job.id })).rejects.toMatchObject(
      failure('import_not_found'),
    );
  });

  it('takes the last line for a merchant, but never undoes a later rotation', async () => {
    const north = await merchant();
    const held = holdNextList(north.mcp);
    const started = await startImport(north, [line(north, 'north', 'token-north')]);
    await held.reached;
    await north.register({ auth_token: 'token-south' });
    held.release();
    await completed(north, started);
    await completed(
      north,
      startImport(north, [line(north, 'twice', 'token-north'), line(north, 'twice', 'token-south')]),
    );
    expect([
      (await bindingOf(north, 'north')).auth_token,
      (await bindingOf(north, 'twice')).auth_token,
    ]).toEqual(['token-south', 'token-south']);
  });

  it('asks a few at a time, holds no token in the clear, and survives a restart', async () => {
    const refs = Array.from({ length: 150 }, (_, index) => `shop-${index}`);
    const partner = await partnerWithServer({
      tokens: Object.fromEntries(refs.map((ref) => [`secret-${ref}`, ref])),
      intercept: ({ merchant }, respond) => refs.indexOf(merchant) >= 100 && respond.hang(),
    });
    const started = await startImport(
      partner,
      refs.map((ref) => line(partner, ref, `secret-${ref}`)),
    );
    const asked = () => new Set(partner.mcp.requests.map(({ merchant }) => merchant)).size;
    await until(() => asked() >= 104);
    const queued = await platform.db('registry.job_lines');
    expect([queued.length, JSON.stringify(queued).includes('secret-'), asked()]).toEqual([50, false, 104]);

    partner.mcp.intercept = () => {};
    await platform.restart();
    expect(await completed(partner, started)).toMatchObject({ total: 150, succeeded: 150, errors: [] });
    expect((await bindingOf(partner, 'shop-149')).auth_token).toBe('secret-shop-149');
    expect(await platform.db('registry.job_lines')).toEqual([]);
  });
});

describe('a fleet refresh', () => {
  it('ships a new tool to every merchant with the label, as one event', async () => {
    const north = await merchant();
    await north.register({ tenant_ref: 'south', auth_token: 'token-south' });
    await north.register({ label: 'Other' });
    north.mcp.tools = [...shopTools(), readTool('check_stock')];
    expect(await completed(north, fleet.startFleetRefresh({ ...north, label: 'Storefront' }))).toMatchObject({
      total: 2,
      succeeded: 2,
    });
    expect(await north.callable('check_stock')).toMatchObject({ server_label: 'Storefront' });
    expect((await activity.listEvents(north)).data).toMatchObject([{ type: 'catalog.changed' }]);
  });

  it('moves those whom the new URL accepts, and leaves the others as they were', async () => {
    const north = await merchant();
    await north.register({ tenant_ref: 'south', auth_token: 'token-south' });
    await using moved = await startToolServer({ tokens: { 'token-north': 'north' } });
    const move = (url: string) => fleet.startFleetRefresh({ ...north, label: 'Storefront', url });
    await expect(move('http://localhost/mcp')).rejects.toMatchObject(failure('host_not_allowed'));
    expect((await completed(north, move(moved.url))).errors).toMatchObject([
      { ref: 'south', code: 'tool_server_unauthorized' },
    ]);
    expect(await bindingOf(north, 'north')).toMatchObject({ url: moved.url, revision: 2 });
    expect(await bindingOf(north, 'south')).toMatchObject({ url: north.mcp.url, status: 'healthy' });
  });
});
