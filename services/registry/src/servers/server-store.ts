import type { ServerHealth, ServerStatus } from '@toolyard/contracts';
import { type ColumnTypes, rowSet } from '@toolyard/postgres';
import type { Knex } from 'knex';
import { asId, notFound } from '../requests.ts';
import { getTenant, type TenantAddress } from '../tenants/tenant-store.ts';

/** The columns that read the same from a row and from its JSON. */
export interface StoredServer {
  id: string;
  partner_id: string;
  tenant_id: string;
  tenant_ref: string;
  label: string;
  namespace: string;
  /** Another of the tenant's servers had this label's namespace first, so this one's is hashed for good. */
  hash_label: boolean;
  url: string;
  /** The URL's host and port, which share their outages. */
  host: string;
  /** Sealed. */
  auth_token: string;
  revision: number;
  protocol_version: string;
  transport: string;
  catalog_id: string;
  enable_tools: boolean;
  /** The tenant's own settings, by tool. */
  settings_json: string;
  /** The safeguards that background refreshes kept, by tool. */
  held_json: string;
  status: Exclude<ServerStatus, 'unspecified'>;
  status_detail: string | null;
  /** When the registration that gave the token began, and the discovery that gave the catalog. */
  registration_ticket: number;
  discovery_ticket: number;
}

export interface ServerRow extends StoredServer {
  status_changed_at: Date;
  refreshed_at: Date;
  /** The next background refresh. */
  due_at: Date;
  lease_token: string | null;
}

export interface Transition {
  before: ServerRow | undefined;
  after: ServerRow;
}

const columns: Required<ColumnTypes<ServerRow>> = {
  id: 'uuid',
  partner_id: 'uuid',
  tenant_id: 'uuid',
  tenant_ref: 'text',
  label: 'text',
  namespace: 'text',
  hash_label: 'boolean',
  url: 'text',
  host: 'text',
  auth_token: 'text',
  revision: 'integer',
  protocol_version: 'text',
  transport: 'text',
  catalog_id: 'text',
  enable_tools: 'boolean',
  settings_json: 'text',
  held_json: 'text',
  status: 'text',
  status_detail: 'text',
  registration_ticket: 'bigint',
  discovery_ticket: 'bigint',
  status_changed_at: 'timestamptz',
  refreshed_at: 'timestamptz',
  due_at: 'timestamptz',
  lease_token: 'uuid',
};
const names = Object.keys(columns);

export function toServerHealth(row: ServerRow): ServerHealth {
  const { id, tenant_ref, label, url, status, status_changed_at } = row;
  return {
    id,
    tenant_ref,
    label,
    url,
    status,
    status_detail: row.status_detail ?? undefined,
    status_changed_at,
  };
}

export async function getServer(
  db: Knex,
  request: TenantAddress & { server_id: string },
): Promise<ServerRow> {
  const { id: tenant_id } = await getTenant(db, request);
  const row = await db<ServerRow>('registry.tool_servers')
    .where({ tenant_id, id: asId(request.server_id) })
    .first();
  if (!row) throw notFound('tool server');
  return row;
}

/** Writes whole rows, so those that exist must have been read under this transaction's lock. */
export async function putServers(trx: Knex.Transaction, rows: ServerRow[]): Promise<void> {
  await trx.raw(
    `insert into registry.tool_servers (${names.join()}) select * from ?
     on conflict (id) do update set ${names
       .slice(1)
       .map((name) => `${name} = excluded.${name}`)
       .join()}`,
    [rowSet(trx, columns, rows)],
  );
}

/** A number greater than every earlier one, on any replica. */
export async function takeTicket(db: Knex): Promise<number> {
  const { rows } = await db.raw<{ rows: [{ ticket: number }] }>(
    `select nextval('registry.tickets') as ticket`,
  );
  return rows[0].ticket;
}
