import { randomBytes } from 'node:crypto';
import * as contracts from '@toolyard/contracts';
import { StartupError } from '@toolyard/service-host';
import { callerToken, testSettings } from '@toolyard/testing/settings';
import { createPartner } from '@toolyard/testing/tenants';
import { until } from '@toolyard/testing/until';
import { afterAll, describe, expect, it } from 'vitest';
import { failure, startRegistry } from './registry.ts';

const { platform, partners, tenants, servers, runtime, activity, secrets, merchant, watch } =
  await startRegistry();
afterAll(() => platform.stop());

const put = (partner_id: string, tenant_ref: string, fields = {}) =>
  tenants.putTenant({ partner_id, tenant_ref, builtins: {}, ...fields });

async function userToken({ partner_id, api_key }, user_id = 'ana', fields = {}) {
  const { key_id } = await partners.authenticate({ api_key });
  return (await partners.createUserToken({ partner_id, tenant_ref: 'north', user_id, key_id, ...fields }))
    .token;
}
const expectEnded = (api_key: string) =>
  expect(partners.authenticate({ api_key })).rejects.toMatchObject(failure('invalid_key'));

describe('partners', () => {
  it('are patched field by field, and a null limit returns to its default', async () => {
    const { partner_id } = await createPartner(platform, {
      limits: { open_tasks_per_user: 9, requests_per_second: 7 },
    });
    const patch_json =
      '{"allowed_origins":["HTTPS://Shop.example.com:443/"],"limits":{"open_tasks_per_user":null}}';
    expect((await partners.updatePartner({ partner_id, patch_json })).partner).toMatchObject({
      allowed_hosts: ['127.0.0.1'],
      allowed_origins: ['https://shop.example.com'],
      retention_days: 30,
      limits: { open_tasks_per_user: 5, requests_per_second: 7 },
    });
    expect((await partners.listPartners({ limit: 1 })).data[0].id).toBe(partner_id);
  });

  it.each([
    ['{"allowed_hosts":["https://mcp.example.com"]}', /allowed_hosts\.0/],
    ['{"allowed_origins":["*"]}', /allowed_origins\.0/],
    ['{"retention_days":0}', /retention_days/],
    ['{"limit":{}}', /limit/],
    ['{', /JSON/],
  ])('refuse the patch %s with its cause', async (patch_json, cause) => {
    const { partner_id } = await createPartner(platform);
    await expect(partners.updatePartner({ partner_id, patch_json })).rejects.toMatchObject(
      failure('invalid_request', cause),
    );
  });

  it('are not found by a malformed id', async () => {
    await expect(partners.getPartner({ partner_id: 'x' })).rejects.toMatchObject(
      failure('partner_not_found'),
    );
  });
});

describe('keys', () => {
  it('take the user tokens that they made with them, and no others', async () => {
    const partner = await merchant();
    const { partner_id } = partner;
    const { key, api_key } = await partners.createKey({ partner_id });
    const [ended, kept] = [await userToken({ partner_id, api_key }), await userToken(partner)];
    const heard = await watch();
    await partners.revokeKey({ partner_id, key_id: key.id }, { actor: 'admin' });

    await expectEnded(api_key);
    await expectEnded(ended);
    expect(await partners.authenticate({ api_key: kept })).toMatchObject({
      kind: 'user',
      tenant_ref: 'north',
      user_id: 'ana',
    });
    await until(() => heard.some((change) => change.partner_id === partner_id && change.keys));
    expect((await activity.listAuditEntries({ partner_id })).data[0]).toMatchObject({
      actor: 'admin',
      action: 'key.revoked',
      target: key.id,
    });
  });

  it("keep a tenant's apart from the partner's, and from other partners", async () => {
    const { address, partner_id } = await merchant();
    const { key, api_key } = await partners.createKey({ ...address, user_id: 'ana' });
    expect(await partners.authenticate({ api_key })).toMatchObject({
      kind: 'agent',
      ...address,
      user_id: 'ana',
    });
    expect((await partners.listKeys(address)).data).toEqual([key]);
    expect((await partners.listKeys({ partner_id })).data).not.toContainEqual(key);
    const stranger = await merchant();
    await expect(partners.revokeKey({ ...stranger.address, key_id: key.id })).rejects.toMatchObject(
      failure('key_not_found'),
    );
    await expect(userToken({ partner_id, api_key })).rejects.toMatchObject(failure('key_not_found'));
  });

  it('of end users expire, within an hour at most', async () => {
    const partner = await merchant();
    await expect(userToken(partner, 'ana', { ttl_s: 3601 })).rejects.toMatchObject(
      failure('invalid_request', /3600/),
    );
    const token = await userToken(partner);
    await platform
      .db('registry.keys')
      .where({ partner_id: partner.partner_id, kind: 'user' })
      .update({ expires_at: new Date(0) });
    await expectEnded(token);
  });
});

describe('tenants', () => {
  it('change only in the fields that are present', async () => {
    const { partner_id } = await createPartner(platform);
    const first = await put(partner_id, 'é/1', {
      name: 'Alder',
      instructions: 'Be brief.',
      builtins: { create_booking: true },
    });
    const second = await put(partner_id, 'é/1', {
      instructions: '',
      suspended: true,
      builtins: { time_in_zone: false },
    });
    expect([first.created, second.created]).toEqual([true, false]);
    expect(second.tenant).toEqual({
      ...first.tenant,
      instructions: undefined,
      suspended: true,
      builtins: { create_booking: true, list_bookings: false, time_in_zone: false },
    });
    await expect(put(partner_id, 'x', { builtins: { teleport: true } })).rejects.toMatchObject(
      failure('invalid_request'),
    );
    await expect(put(partner_id, 'x'.repeat(201))).rejects.toMatchObject(failure('invalid_request', /200/));
  });

  it('are found by the start of their ref or name, in any case', async () => {
    const { partner_id } = await createPartner(platform);
    await Promise.all([
      put(partner_id, 'Épi-1'),
      put(partner_id, 'b', { name: 'épicerie' }),
      put(partner_id, '5%'),
    ]);
    const refs = async (q: string) =>
      (await tenants.listTenants({ partner_id, q })).data.map(({ ref }) => ref);
    expect([await refs('ÉPI'), await refs('%'), await refs('5%')]).toEqual([['b', 'Épi-1'], [], ['5%']]);
  });

  it('are not found by text that none can have', async () => {
    const { partner_id } = await createPartner(platform);
    const address = { partner_id, tenant_ref: 'a\0b', with_servers: false };
    for (const call of [tenants.getTenant, tenants.deleteTenant, runtime.resolveTenant])
      await expect(call(address)).rejects.toMatchObject(failure('tenant_not_found'));
    await expect(tenants.listTenants({ partner_id, q: '\0' })).rejects.toMatchObject(
      failure('invalid_request', /NUL/),
    );
  });

  it("are resolved without their partner's origins, which may be as many as they are", async () => {
    const north = await merchant();
    await partners.updatePartner({ ...north, patch_json: '{"allowed_origins":["https://north.example"]}' });
    expect((await north.resolve()).partner).toMatchObject({
      allowed_hosts: ['127.0.0.1'],
      allowed_origins: [],
    });
    expect((await partners.getPartner(north)).partner.allowed_origins).toEqual(['https://north.example']);
  });

  it('are gone at once, leave an erasure for each follower, and return with a new id', async () => {
    const partner = await merchant();
    const [token, { tenant }] = [await userToken(partner), await partner.resolve()];
    await tenants.deleteTenant(partner.address);
    await expect(partner.resolve()).rejects.toMatchObject(failure('tenant_not_found'));
    await expectEnded(token);
    expect((await put(partner.partner_id, 'north')).tenant.id).not.toBe(tenant.id);

    const pending = async (follower: string) =>
      (await runtime.listErasures({ follower })).erasures.filter(({ tenant_id }) => tenant_id === tenant.id);
    await runtime.acknowledgeErasures({
      follower: 'executor',
      erasure_ids: [(await pending('executor'))[0].id],
    });
    expect([(await pending('executor')).length, (await pending('orchestrator')).length]).toEqual([0, 1]);
  });

  it("end an erased user's tokens alone", async () => {
    const partner = await merchant();
    const [ana, bo] = [await userToken(partner, 'ana'), await userToken(partner, 'bo')];
    await tenants.eraseUser({ ...partner.address, user_id: 'ana' });
    await expectEnded(ana);
    expect((await partners.authenticate({ api_key: bo })).user_id).toBe('bo');
  });

  it("have a user's erasure listed before earlier deletions", async () => {
    const [gone, north] = [await merchant(), await merchant()];
    await tenants.deleteTenant(gone.address);
    await tenants.eraseUser({ ...north.address, user_id: 'cy' });
    const { erasures } = await runtime.listErasures({ follower: 'executor' });
    expect(erasures.at(-1).user_id).toBeUndefined();
  });
});

it('announces every change that takes a right away', async () => {
  const north = await merchant();
  const { partner_id, address, target } = north;
  const policy = { partner_id, label: 'Storefront', name: 'get_order', settings_json: '{"enabled":false}' };
  const changes = [
    [() => north.configure('get_order', { enabled: false }), address],
    [() => north.register({ enable_tools: false }), address],
    [() => servers.putPolicy(policy), { partner_id }],
    [() => servers.deletePolicy(policy), { partner_id }],
    [() => partners.updatePartner({ partner_id, patch_json: '{"allowed_hosts":[]}' }), { partner_id }],
    [() => put(partner_id, 'north', { suspended: true }), address],
    [() => tenants.eraseUser({ ...address, user_id: 'ana' }), { ...address, keys: true }],
    [() => servers.deleteToolServer(target), address],
    [() => tenants.deleteTenant(address), address],
  ] as const;
  const log = () => platform.db('registry.changes').whereLike('changes_json', `%${partner_id}%`);
  for (const [change, announced] of changes) {
    await log().delete();
    await change();
    expect(
      (await log()).flatMap(({ changes_json }) => JSON.parse(changes_json)),
      String(change),
    ).toEqual([announced]);
  }
});

it('lets a caller token read catalogs and nothing else', async () => {
  const {
    PartnerServiceDefinition,
    TenantServiceDefinition,
    ToolServerServiceDefinition,
    RuntimeServiceDefinition,
  } = contracts;
  const { ActivityServiceDefinition, FleetServiceDefinition, SecretServiceDefinition } = contracts;
  const closed = [
    PartnerServiceDefinition,
    TenantServiceDefinition,
    ToolServerServiceDefinition,
    RuntimeServiceDefinition,
    ActivityServiceDefinition,
    FleetServiceDefinition,
    SecretServiceDefinition,
  ];
  for (const contract of closed) {
    for (const [name, { requestType, responseStream }] of Object.entries(contract.methods)) {
      const answer = platform.client(contract, callerToken)[name](requestType.create());
      await expect(
        responseStream ? answer[Symbol.asyncIterator]().next() : answer,
        name,
      ).rejects.toMatchObject(failure('forbidden'));
    }
  }
  const { address } = await merchant();
  expect(
    (await platform.client(contracts.CatalogServiceDefinition, callerToken).getCatalog(address)).tools,
  ).toHaveLength(5);
});

describe('secrets', () => {
  it('are nowhere in the clear', async () => {
    const partner = await merchant();
    const { secret } = await activity.createWebhook({ ...partner, url: partner.mcp.url, events: [] });
    const token = await userToken(partner);
    const tables = await platform.db('pg_tables').where({ schemaname: 'registry' }).pluck('tablename');
    const stored = JSON.stringify([
      await Promise.all(tables.map((table) => platform.db(`registry.${table}`))),
      platform.log,
    ]);
    expect(stored).toContain(partner.server.id);
    expect(['token-north', partner.api_key, token, secret].filter((each) => stored.includes(each))).toEqual(
      [],
    );
  });

  it("do not open in another merchant's row", async () => {
    const [north, other] = [await merchant(), await merchant()];
    const row = ({ server }) => platform.db('registry.tool_servers').where({ id: server.id });
    await row(other).update(await row(north).first('auth_token'));
    await expect(other.resolve()).rejects.toMatchObject(failure('internal'));
    await tenants.deleteTenant(other.address);
  });

  it('stop a start without their key, and are rewrapped while tokens rotate', async () => {
    const north = await merchant();
    const [oldKey, newKey] = [testSettings.TOOLYARD_ENCRYPTION_KEYS, randomBytes(32).toString('base64')];
    const refused = await platform.restart({ TOOLYARD_ENCRYPTION_KEYS: newKey }).catch((error) => error);
    expect(refused).toBeInstanceOf(StartupError);
    expect(refused.message).toMatch(
      /^TOOLYARD_ENCRYPTION_KEYS lacks the key that encrypted \d+ of the stored secrets/,
    );

    await platform.restart({ TOOLYARD_ENCRYPTION_KEYS: `${newKey},${oldKey}` });
    expect((await north.resolve()).servers[0].auth_token).toBe('token-north');
    const [first] = await Promise.all([
      secrets.rewrapSecrets({}),
      north.register({ auth_token: 'token-south' }),
    ]);
    expect(first.rewrapped).toBeGreaterThan(0);
    await until(async () => (await secrets.rewrapSecrets({})).remaining === 0);

    await platform.restart({ TOOLYARD_ENCRYPTION_KEYS: newKey });
    expect((await north.resolve()).servers[0].auth_token).toBe('token-south');
  });
});
