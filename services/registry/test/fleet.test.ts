import { readTool, shopTools, startToolServer } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { afterAll, describe, expect, it } from 'vitest';
import { tellSummaries } from '../src/server-events/tell-summaries.ts';
import { failure, holdNextList, startRegistry } from './registry.ts';

const { platform, fleet, tenants, runtime, servers, activity, merchant, partnerWithServer } =
  await startRegistry({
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

  it.each(['tenant', 'server'])(
    'does not bring back a %s that was deleted after it was sent',
    async (deleted) => {
      const north = await merchant();
      const held = holdNextList(north.mcp);
      const lines = ['north', 'south'].map((ref) => line(north, ref, `token-${ref}`));
      const started = await startImport(north, lines);
      await held.reached;
      await (deleted === 'tenant'
        ? tenants.deleteTenant(north.address)
        : servers.deleteToolServer(north.target));
      held.release();
      expect((await completed(north, started)).errors).toMatchObject([
        { ref: 'north', code: 'invalid_state' },
      ]);
      expect((await servers.listServerHealth(north)).data).toMatchObject([{ tenant_ref: 'south' }]);
      expect((await tenants.listTenants(north)).data).toHaveLength(deleted === 'tenant' ? 1 : 2);
      expect(await completed(north, startImport(north, lines))).toMatchObject({ succeeded: 2 });
    },
  );

  it('in another encoding loses only the lines whose fields it would garble', async () => {
    const partner = await partnerWithServer();
    const rest = `Storefront;${partner.mcp.url};token-north;Café`;
    const content = Buffer.from(`ref;label;url;auth_token;société\na;${rest}\nrené;${rest}`, 'latin1');
    expect(await completed(partner, fleet.startImport({ ...partner, format: 'csv', content }))).toMatchObject(
      {
        succeeded: 1,
        errors: [{ line: 3, detail: expect.stringContaining('ref is not UTF-8') }],
      },
    );
  });

  it('lists every line that failed', async () => {
    const { job } = await startImport(await partnerWithServer(), Array(10_001).fill('[]'));
    expect([job.errors.length, job.errors.at(-1).line]).toEqual([10_001, 10_001]);
  });

  it("is not held up by another partner's imports that hang, even at the same host", async () => {
    const north = await partnerWithServer({
      intercept: ({ merchant }, respond) => merchant === 'south' && respond.hang(),
    });
    const stuck = await partnerWithServer();
    const lines = ['a', 'b', 'c', 'd'].map((ref) => line(north, ref, 'token-south'));
    await Promise.all(Array.from({ length: 9 }, () => startImport(stuck, lines)));
    await until(() => north.mcp.requests.length >= 4);
    await completed(north, startImport(north, [line(north, 'north', 'token-north')]));
    const stuckJobs = () => platform.db('registry.jobs').where({ partner_id: stuck.partner_id });
    expect(await stuckJobs().whereNotNull('lease_token')).toHaveLength(2);
    expect(await stuckJobs().whereNot({ failed: 0 })).toEqual([]);
    await stuckJobs().delete();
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
  it('ships a new tool to every merchant with the label', async () => {
    const north = await merchant();
    await north.register({ tenant_ref: 'south', auth_token: 'token-south' });
    await north.register({ label: 'Other' });
    north.mcp.tools = [...shopTools(), readTool('check_stock')];
    expect(await completed(north, fleet.startFleetRefresh({ ...north, label: 'Storefront' }))).toMatchObject({
      total: 2,
      succeeded: 2,
    });
    expect(await north.callable('check_stock')).toMatchObject({ server_label: 'Storefront' });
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

describe("a fleet's events", () => {
  async function threeMerchants(options = {}) {
    const tokens = { 'token-a': 'a', 'token-b': 'b', 'token-c': 'c' };
    const partner = await partnerWithServer({ tokens, ...options });
    const registered = await Promise.all(
      Object.entries(tokens).map(([auth_token, tenant_ref]) => partner.register({ tenant_ref, auth_token })),
    );
    const among = (refs: string) => registered.filter(({ address }) => refs.includes(address.tenant_ref));
    return {
      ...partner,
      async refreshOneByOne(refs = 'abc') {
        for (const { address, server } of among(refs))
          await servers.refreshToolServer({ ...address, server_id: server.id });
      },
      report: (status: string, refs: string) =>
        runtime.reportHealth({
          findings: among(refs).map(({ server }) => ({
            server_id: server.id,
            revision: 1,
            status,
            catalog_stale: false,
          })),
        }),
      async calmDown() {
        await platform
          .db('registry.tool_servers')
          .where({ partner_id: partner.partner_id })
          .update({ status_changed_at: new Date(0) });
        await tellSummaries(platform.db);
      },
      events: async () =>
        (await activity.listEvents(partner)).data
          .map(({ type, data_json }) => ({ type, ...JSON.parse(data_json) }))
          .reverse(),
    };
  }
  const unhealthy = (affected_tenants: number) => ({
    type: 'tool_server.unhealthy',
    affected_tenants,
    tenants_on_host: 3,
  });
  const recovered = (affected_tenants: number) => ({ type: 'tool_server.recovered', affected_tenants });

  it("are one for a host's outage, and one for its end", async () => {
    const partner = await threeMerchants();
    for (const status of ['unreachable', 'healthy', 'unreachable'])
      for (const refs of ['ab', 'c']) await partner.report(status, refs);
    await partner.calmDown();
    expect(await partner.events()).toMatchObject([unhealthy(2), recovered(2), unhealthy(2)]);
  });

  it("tell of an outage that follows one merchant's trouble", async () => {
    const partner = await threeMerchants();
    await partner.report('unreachable', 'a');
    await partner.refreshOneByOne('bc');
    await partner.report('unreachable', 'bc');
    expect(await partner.events()).toMatchObject([unhealthy(1), unhealthy(2)]);
  });

  it('stop for a host that comes and goes, and then say how it ended', async () => {
    const partner = await threeMerchants();
    for (let round = 0; round < 5; round++)
      for (const status of ['unreachable', 'healthy']) await partner.report(status, 'a');
    await partner.report('unreachable', 'abc');
    await partner.calmDown();
    expect(await partner.events()).toMatchObject([
      unhealthy(1),
      recovered(1),
      unhealthy(1),
      recovered(1),
      unhealthy(3),
    ]);
  });

  it('tell of a refused token at once, and sum up those that follow', async () => {
    const partner = await threeMerchants();
    for (const ref of 'abc') await partner.report('unauthorized', ref);
    await tellSummaries(platform.db);
    expect(await partner.events()).toMatchObject([
      { ...unhealthy(1), tenant_ref: 'a', status: 'unauthorized' },
    ]);
    await partner.calmDown();
    await partner.calmDown();
    expect(await partner.events()).toMatchObject([unhealthy(1), unhealthy(2)]);
  });

  it('are one for each change of tools, and name them, though every merchant has its own list', async () => {
    const listing = (wording: string, other: string) => (merchant: string) => [
      readTool('ping', {}, { description: `${wording} ${merchant}.` }),
      readTool(other),
    ];
    const partner = await threeMerchants({ tools: listing('Pings', 'old') });
    for (const wording of ['Greets', 'Calls', 'Hails']) {
      partner.mcp.tools = listing(wording, 'new');
      await partner.refreshOneByOne();
    }
    const changed = (added: string[], removed: string[]) => ({
      type: 'catalog.changed',
      tools: { added, removed, changed: ['ping'] },
    });
    expect(await partner.events()).toMatchObject([
      changed(['new'], ['old']),
      changed([], []),
      changed([], []),
    ]);
  });

  it('are none for the same tools in another order', async () => {
    const partner = await threeMerchants();
    partner.mcp.tools = shopTools().reverse();
    await partner.refreshOneByOne();
    expect(await partner.events()).toEqual([]);
  });
});
