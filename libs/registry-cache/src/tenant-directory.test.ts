import { expect, it } from 'vitest';
import { TenantDirectory } from './index.ts';

it("keeps one copy of a fleet's partner and of its catalog", async () => {
  const registry = {
    resolveTenant: async ({ partner_id, tenant_ref }) => ({
      tenant: { ref: tenant_ref },
      partner: { id: partner_id, limits: {} },
      catalog_digest: 'same',
    }),
    getCatalog: async () => ({ digest: 'same', tools: [] }),
  };
  const host: any = { client: () => registry, stopping: AbortSignal.abort() };
  const directory = new TenantDirectory(host, { withServers: false });
  const resolve = (partner_id, tenant_ref) => directory.resolve({ partner_id, tenant_ref });
  const [north, south, stranger] = await Promise.all([
    resolve('p', 'n'),
    resolve('p', 's'),
    resolve('q', 'n'),
  ]);
  expect(south.partner).toBe(north.partner);
  expect(south.catalog).toBe(north.catalog);
  expect(stranger.partner.id).toBe('q');
});
