import type { DiscoveryServiceDefinition } from '@toolyard/contracts';
import { checkUrl, type Egress } from '@toolyard/egress';
import { stringifyJson } from '@toolyard/json';
import { listTools, type ListLimits } from '@toolyard/mcp-client';
import type { Handlers } from '@toolyard/rpc';

export function discoveryRpc(
  egress: Egress,
  limits: ListLimits,
): Handlers<typeof DiscoveryServiceDefinition> {
  return {
    async discoverTools(request, { signal }) {
      const endpoint = {
        url: checkUrl(request.url, request.allowed_hosts, 'tool server'),
        token: request.auth_token,
        protocolVersion: request.protocol_version,
        transport: request.transport,
      };
      const { protocolVersion, transport, tools, skipped } = await listTools(
        egress,
        endpoint,
        limits,
        signal,
      );
      return { protocol_version: protocolVersion, transport, tools_json: stringifyJson(tools), skipped };
    },
  };
}
