import type { RuntimeServiceDefinition, ServerBinding } from '@toolyard/contracts';
import { isId, type LeaseWorker } from '@toolyard/postgres';
import type { Handlers } from '@toolyard/rpc';
import { hasCode } from '@toolyard/service-error';
import { toPartner } from './partners/partner-store.ts';
import type { Parts } from './parts.ts';
import type { StoredServer } from './servers/server-store.ts';
import { acknowledgeErasures, listErasures } from './tenants/erasures.ts';
import { getTenantState, toTenant } from './tenants/tenant-store.ts';

export function runtimeRpc(
  { db, keyring, changes, tenantCatalogs, servers }: Parts,
  refreshes: LeaseWorker,
): Handlers<typeof RuntimeServiceDefinition> {
  function toBinding(server: StoredServer): ServerBinding {
    const { id, label, url, protocol_version, transport, status, revision } = server;
    const auth_token = keyring.open('tool_servers', id, server.auth_token);
    return { id, label, url, auth_token, protocol_version, transport, status, revision };
  }

  return {
    async resolveTenant(request) {
      const state = await getTenantState(db, request);
      return {
        tenant: toTenant(state),
        partner: toPartner({ ...state.partner, allowed_origins: [] }),
        catalog_digest: (await tenantCatalogs.of(state)).digest,
        servers: request.with_servers ? state.servers.map(toBinding) : [],
      };
    },

    watchChanges: (_request, { signal }) => changes.watch(signal),

    async reportHealth({ findings }) {
      await Promise.all(
        findings
          .filter(({ server_id }) => isId(server_id))
          .map((finding) =>
            servers.store({ kind: 'reported', ...finding }).catch((error: unknown) => {
              if (!hasCode(error, 'tool_server_not_found')) throw error;
            }),
          ),
      );
      if (findings.some(({ catalog_stale }) => catalog_stale)) refreshes.wake();
      return {};
    },

    listErasures: async ({ follower }) => ({ erasures: await listErasures(db, follower) }),

    async acknowledgeErasures({ follower, erasure_ids }) {
      await acknowledgeErasures(db, follower, erasure_ids);
      return {};
    },
  };
}
