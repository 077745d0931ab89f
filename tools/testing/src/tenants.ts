// Partners and merchants for tests, made through the registry's gRPC API.
import {
  PartnerServiceDefinition,
  type RegisterToolServerRequest,
  type ServerTool,
  type ToolServer,
  ToolServerServiceDefinition,
} from '@toolyard/contracts';
import { stringifyJson } from '@toolyard/json';
import type { Platform } from './platform.ts';

type Clients = Pick<Platform, 'client'>;

export interface TestPartner {
  partner_id: string;
  api_key: string;
}

export interface TestTenant {
  /** Spread it into any request that names a tenant. */
  address: { partner_id: string; tenant_ref: string };
  server: ToolServer;
  /** Changes the settings of one tool, by the server's own name for it. */
  configure: (name: string, settings: object) => Promise<ServerTool>;
}

/** A partner whose servers may be on loopback. `patch` is as for UpdatePartner, such as `{ limits: {…} }`. */
export async function createPartner(platform: Clients, patch?: object): Promise<TestPartner> {
  const partners = platform.client(PartnerServiceDefinition);
  const { partner, api_key } = await partners.createPartner({
    name: 'Example Commerce',
    allowed_hosts: ['127.0.0.1'],
    allowed_origins: [],
  });
  const partner_id = partner!.id;
  if (patch) await partners.updatePartner({ partner_id, patch_json: stringifyJson(patch) });
  return { partner_id, api_key };
}

/** By default the merchant is `north` with `token-north`, and its tools are on, as `storefront__*`. */
export async function registerTenant(
  platform: Clients,
  { partner_id }: { partner_id: string },
  { url }: { url: string },
  fields: Partial<RegisterToolServerRequest> = {},
): Promise<TestTenant> {
  const servers = platform.client(ToolServerServiceDefinition);
  const address = { partner_id, tenant_ref: fields.tenant_ref ?? 'north' };
  const defaults = { label: 'Storefront', url, auth_token: 'token-north', enable_tools: true };
  const server = (await servers.registerToolServer({ ...address, ...defaults, ...fields })).server!;
  return {
    address,
    server,
    async configure(name, settings) {
      const request = { ...address, server_id: server.id, name, settings_json: stringifyJson(settings) };
      return (await servers.updateTool(request)).tool!;
    },
  };
}
