import type { CallContext } from '@toolyard/rpc';
import { hasCode, ServiceError } from '@toolyard/service-error';
import { holdSafeguards, type Safeguards } from '../catalogs/safeguards.ts';
import { readByTool, writeByTool } from '../catalogs/tool-settings.ts';
import type { PartnerRow } from '../partners/partner-store.ts';
import type { Parts } from '../parts.ts';
import type { Discovery } from './findings.ts';
import { type ServerRow, takeTicket } from './server-store.ts';

interface RefreshOptions {
  /** Only `schedule` is not the partner's own doing, and so may loosen nothing. */
  cause: 'request' | 'job' | 'schedule';
  /** Taken before the row's server is asked. */
  ticket: number;
  partner: PartnerRow;
  /** Moves the server there, if its token is accepted. */
  url?: string | undefined;
}

const maxMoveAttempts = 3;

/** Whether a discovery failed because of the partner's server or its address, and not because of the platform. */
export function isServerFault(error: unknown): error is ServiceError {
  return hasCode(
    error,
    'tool_server_unauthorized',
    'tool_server_unreachable',
    'tool_server_protocol_error',
    'host_not_allowed',
    'address_not_allowed',
  );
}

async function heldAfter({ catalogs }: Parts, seen: ServerRow, { catalog }: Discovery) {
  if (catalog.id === seen.catalog_id) return seen.held_json;
  const before = await catalogs.get(seen.catalog_id);
  return writeByTool(holdSafeguards(before.tools, readByTool<Safeguards>(seen.held_json), catalog.tools));
}

/** Discovers again with the stored token. A failure keeps the last catalog, marks the server and is thrown on. */
export async function refreshServer(
  parts: Parts,
  seen: ServerRow,
  options: RefreshOptions,
  context: CallContext,
  attempt = 1,
): Promise<ServerRow> {
  const { db, discoverer, keyring, servers } = parts;
  const { cause, ticket, partner, url = seen.url } = options;
  const moving = url !== seen.url;
  const inquiry = {
    ticket,
    label: seen.label,
    hash_label: seen.hash_label,
    url,
    auth_token: keyring.open('tool_servers', seen.id, seen.auth_token),
    partner,
    // A partner's own refresh probes afresh, which is how a server's newer revision is found.
    ...(cause === 'schedule' && { protocol_version: seen.protocol_version, transport: seen.transport }),
    bulk: cause !== 'request',
  };
  const discovery = await discoverer.discover(inquiry, context).catch(async (error: unknown) => {
    // A new URL's refusal says nothing of the one in use.
    if (isServerFault(error) && !moving) {
      const status = error.code === 'tool_server_unauthorized' ? 'unauthorized' : 'unreachable';
      await servers.store({ kind: 'failed', seen, ticket, status, detail: error.message });
    }
    throw error;
  });

  const { after } = await servers.store({
    kind: 'refreshed',
    seen,
    discovery,
    held_json: cause === 'schedule' ? await heldAfter(parts, seen, discovery) : undefined,
    caller: cause === 'request' ? context : undefined,
  });
  if (!moving || after.url === url) return after;
  // The token was rotated meanwhile, and the new URL has not yet accepted the new one.
  if (attempt === maxMoveAttempts)
    throw new ServiceError(
      409,
      'invalid_state',
      "The server's token kept changing while it was being moved.",
    );
  return refreshServer(parts, after, { ...options, ticket: await takeTicket(db) }, context, attempt + 1);
}
