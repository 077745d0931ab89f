import type { Tenant } from '@toolyard/contracts';
import type { Knex } from 'knex';
import { builtinSwitches } from '../catalogs/builtins.ts';
import { partnerColumns, type PartnerRow } from '../partners/partner-store.ts';
import { asId, asRef, notFound } from '../requests.ts';
import type { StoredServer } from '../servers/server-store.ts';

export interface TenantRow {
  id: string;
  partner_id: string;
  ref: string;
  name: string | null;
  instructions: string | null;
  suspended: boolean;
  /** Only those that were set. */
  builtins: Record<string, boolean>;
  created_at: Date;
}

export interface TenantAddress {
  partner_id: string;
  tenant_ref: string;
}

/** A tenant with everything that decides what it may call, as of one instant. */
export interface TenantState extends TenantRow {
  partner: PartnerRow;
  /** Oldest first. */
  servers: StoredServer[];
}

export function toTenant(row: TenantRow): Tenant {
  return {
    id: row.id,
    ref: row.ref,
    name: row.name ?? undefined,
    instructions: row.instructions ?? undefined,
    suspended: row.suspended,
    builtins: builtinSwitches(row.builtins),
    created_at: row.created_at,
  };
}

/** How rows of other tables name the tenant. */
export function ownerOf({ id, partner_id, ref }: TenantRow): TenantAddress & { tenant_id: string } {
  return { partner_id, tenant_id: id, tenant_ref: ref };
}

const tenantAt = (db: Knex, { partner_id, tenant_ref }: TenantAddress) =>
  db<TenantRow>('registry.tenants').where({ partner_id: asId(partner_id), ref: asRef(tenant_ref) });

export async function getTenant(db: Knex, address: TenantAddress): Promise<TenantRow> {
  const row = await tenantAt(db, address).first();
  if (!row) throw notFound('tenant');
  return row;
}

/** In a transaction it also keeps the tenant from being deleted, so that a new row may refer to it. */
export async function holdTenant(db: Knex, address: TenantAddress): Promise<TenantRow> {
  const row = await tenantAt(db, address).forKeyShare().first();
  if (!row) throw notFound('tenant');
  return row;
}

export async function getTenantState(
  db: Knex,
  { partner_id, tenant_ref }: TenantAddress,
): Promise<TenantState> {
  const { rows } = await db.raw<{ rows: TenantState[] }>(
    `select tenants.*, to_json(partner) as partner, (
       select coalesce(json_agg(tool_servers order by id), '[]') from registry.tool_servers where tenant_id = tenants.id
     ) as servers
     from registry.tenants join (select ${partnerColumns.join()} from registry.partners) as partner
       on partner.id = tenants.partner_id
     where tenants.partner_id = ? and tenants.ref = ?`,
    [asId(partner_id), asRef(tenant_ref)],
  );
  if (!rows[0]) throw notFound('tenant');
  return rows[0];
}
