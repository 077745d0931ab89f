import type { ToolServer, ToolServerServiceDefinition } from '@toolyard/contracts';
import { readPage } from '@toolyard/postgres';
import type { Handlers } from '@toolyard/rpc';
import { z } from 'zod';
import { audit } from '../activity/audit.ts';
import {
  applyPatch,
  parseSettingsPatch,
  readByTool,
  type ToolSettings,
  writeByTool,
} from '../catalogs/tool-settings.ts';
import { getPartner } from '../partners/partner-store.ts';
import type { Parts } from '../parts.ts';
import { authToken, label, notFound, parseRequest, tenantRef, url } from '../requests.ts';
import { getTenant } from '../tenants/tenant-store.ts';
import { recordDeletion } from './deletions.ts';
import { policiesRpc } from './policies-rpc.ts';
import { refreshServer } from './refresh-server.ts';
import { getServer, type ServerRow, takeTicket, toServerHealth } from './server-store.ts';

const registerRequest = z.object({
  tenant_ref: tenantRef,
  label,
  url,
  auth_token: authToken(0).trim(),
  enable_tools: z.boolean().optional(),
});

export function toolServerRpc(parts: Parts): Handlers<typeof ToolServerServiceDefinition> {
  const { db, changes, catalogs, tenantCatalogs, discoverer, servers, settings } = parts;

  async function toToolServer(row: ServerRow): Promise<ToolServer> {
    const { skipped } = await catalogs.get(row.catalog_id);
    const tools = (await tenantCatalogs.settleTools(row)).map(({ shown }) => shown);
    const { id, label, url, protocol_version, status, enable_tools, refreshed_at } = row;
    const status_detail = row.status_detail ?? undefined;
    const discovered = tools.length + skipped.length;
    return {
      id,
      label,
      url,
      protocol_version,
      status,
      status_detail,
      enable_tools,
      discovered,
      skipped,
      tools,
      refreshed_at,
    };
  }

  return {
    ...policiesRpc(parts),

    async registerToolServer(request, caller) {
      const { tenant_ref, label, url, auth_token, enable_tools } = parseRequest(registerRequest, request);
      const partner = await getPartner(db, request.partner_id);
      const ticket = await takeTicket(db);
      const discovery = await discoverer.discover(
        { ticket, label, url, auth_token, partner, bulk: false },
        caller,
      );
      const fields = { partner_id: partner.id, tenant_ref, label, auth_token, enable_tools };
      const { before, after } = await servers.store({
        kind: 'registered',
        ...fields,
        ticket,
        discovery,
        caller,
      });
      return { server: await toToolServer(after), created: !before };
    },

    async refreshToolServer(request, context) {
      const seen = await getServer(db, request);
      const partner = await getPartner(db, seen.partner_id);
      const options = { cause: 'request', ticket: await takeTicket(db), partner } as const;
      return { server: await toToolServer(await refreshServer(parts, seen, options, context)) };
    },

    getToolServer: async (request) => ({ server: await toToolServer(await getServer(db, request)) }),

    async listToolServers(request) {
      const { id: tenant_id } = await getTenant(db, request);
      const page = await readPage(
        db<ServerRow>('registry.tool_servers').where({ tenant_id }),
        { by: 'id' },
        request,
      );
      const data: ToolServer[] = [];
      for (const row of page.data) data.push(await toToolServer(row));
      return { ...page, data };
    },

    deleteToolServer: (request, context) =>
      changes.commit(async (trx, announce) => {
        const { id, partner_id, tenant_id, tenant_ref, label } = await getServer(trx, request);
        await trx('registry.tool_servers').where({ id }).delete();
        await recordDeletion(trx, request, label);
        const owner = { partner_id, tenant_id, tenant_ref };
        await audit(trx, context, { ...owner, action: 'tool_server.deleted', target: id, detail: { label } });
        announce({ partner_id, tenant_ref });
        return {};
      }),

    async listServerHealth(request) {
      const { id: partner_id } = await getPartner(db, request.partner_id);
      const rows = db<ServerRow>('registry.tool_servers').where({ partner_id });
      if (request.status && request.status !== 'unspecified') rows.where({ status: request.status });
      const page = await readPage(rows, { by: 'id' }, request);
      return { ...page, data: page.data.map(toServerHealth) };
    },

    async updateTool(request, context) {
      const { name } = request;
      const { id, partner_id, tenant_id, tenant_ref, label, catalog_id } = await getServer(db, request);
      if (!(await catalogs.get(catalog_id)).tools.some((tool) => tool.name === name)) throw notFound('tool');
      const patch = await parseSettingsPatch(
        request.settings_json,
        settings.TOOLYARD_MAX_TOOL_TIMEOUT_MS,
        partner_id,
      );
      const updated = await changes.commit(async (trx, announce) => {
        const row = await trx<ServerRow>('registry.tool_servers').where({ id }).forNoKeyUpdate().first();
        if (!row) throw notFound('tool server');
        const byTool = readByTool<ToolSettings>(row.settings_json);
        const settings_json = writeByTool(byTool.set(name, applyPatch(byTool.get(name) ?? {}, patch)));
        await trx('registry.tool_servers').where({ id }).update({ settings_json });
        const owner = { partner_id, tenant_id, tenant_ref };
        await audit(trx, context, {
          ...owner,
          action: 'tool.updated',
          target: `${label}/${name}`,
          detail: patch,
        });
        announce({ partner_id, tenant_ref });
        return { ...row, settings_json, catalog_id };
      });
      return {
        tool: (await tenantCatalogs.settleTools(updated)).find(({ shown }) => shown.name === name)!.shown,
      };
    },
  };
}
