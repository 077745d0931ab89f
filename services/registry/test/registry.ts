import * as contracts from '@toolyard/contracts';
import { startPlatform } from '@toolyard/testing/platform';
import { createPartner, registerTenant } from '@toolyard/testing/tenants';
import { startToolServer } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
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

  /** Has the server's scheduled refresh come due, and waits until it is over. */
  async function refreshInBackground(id: string) {
    const row = () => platform.db('registry.tool_servers').where({ id });
    await row().update({ due_at: new Date(0) });
    await until(() => row().whereNull('lease_token').whereRaw('due_at > now()').first());
  }

  return {
    platform,
    ...clients,
    partnerWithServer,
    merchant,
    refreshInBackground,
    watch: () => watchChanges(clients.runtime),
  };
}

/** Once the stream has begun, answers with a list that gains each change that it names. */
export async function watchChanges(runtime) {
  const heard: contracts.Change[] = [];
  const watching = new AbortController();
  onTestFinished(() => watching.abort());
  await new Promise<void>((begun) => {
    const follow = async () => {
      for await (const { changes } of runtime.watchChanges({}, { signal: watching.signal })) {
        heard.push(...changes);
        begun();
      }
    };
    follow().catch(() => {});
  });
  return heard;
}

/** Holds the server's next tool list back until `release`. */
export function holdNextList(mcp) {
  let release = () => {};
  const reached = new Promise<void>((resolve) => {
    mcp.intercept = async ({ method, merchant }, respond) => {
      if (method !== 'tools/list') return;
      const tools = Array.isArray(mcp.tools) ? mcp.tools : mcp.tools(merchant);
      mcp.intercept = () => {};
      await new Promise<void>((released) => {
        release = released;
        resolve();
      });
      respond.result({ tools });
    };
  });
  return { reached, release: () => release() };
}

export const failure = (code: string, detail: string | RegExp = '') => ({
  code,
  message: expect.stringMatching(detail),
});
