import * as contracts from '@toolyard/contracts';
import { startPlatform } from '@toolyard/testing/platform';
import { createPartner, registerTenant } from '@toolyard/testing/tenants';
import { startToolServer } from '@toolyard/testing/tool-server';
import { expect, onTestFinished } from 'vitest';

/** The registry with the real discovery and sanitizer, and a gRPC client for each of its contracts. */
export async function startRegistry(settings = {}) {
  const platform = await startPlatform({ services: ['registry'], settings });
  const clients = {
    partners: platform.client(contracts.PartnerServiceDefinition),
    tenants: platform.client(contracts.TenantServiceDefinition),
    servers: platform.client(contracts.ToolServerServiceDefinition),
    catalogs: platform.client(contracts.CatalogServiceDefinition),
    runtime: platform.client(contracts.RuntimeServiceDefinition),
    activity: platform.client(contracts.ActivityServiceDefinition),
    fleet: platform.client(contracts.FleetServiceDefinition),
    secrets: platform.client(contracts.SecretServiceDefinition),
  };

  /** A fresh partner, and its MCP server for the length of the test. */
  async function partnerWithServer(options = {}) {
    const mcp = await startToolServer(options);
    onTestFinished(() => mcp.close());
    const partner = await createPartner(platform);
    return { ...partner, mcp, register: (fields = {}) => registerTenant(platform, partner, mcp, fields) };
  }

  /** The same, with the merchant `north` registered. */
  async function merchant(options = {}) {
    const partner = await partnerWithServer(options);
    const tenant = await partner.register();
    const target = { ...tenant.address, server_id: tenant.server.id };
    return {
      ...partner,
      ...tenant,
      target,
      resolve: () => clients.runtime.resolveTenant({ ...tenant.address, with_servers: true }),
      read: async () => (await clients.servers.getToolServer(target)).server!,
      callable: async (name: string) =>
        (await clients.catalogs.getCatalog(tenant.address)).tools.find(
          (tool) => tool.server_tool_name === name,
        ),
    };
  }

  return { platform, ...clients, partnerWithServer, merchant };
}

export const failure = (code: string, detail: string | RegExp = '') => ({
  code,
  message: expect.stringMatching(detail),
});
