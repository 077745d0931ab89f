// A deletion wins over every registration that was asked for before it, such as a line of a queued import.
import { rowSet } from '@toolyard/postgres';
import { ServiceError } from '@toolyard/service-error';
import type { Knex } from 'knex';
import type { TenantAddress } from '../tenants/tenant-store.ts';
import type { Registration } from './findings.ts';

/** Of one server or, without a label, of the whole tenant. */
export async function recordDeletion(
  trx: Knex.Transaction,
  { partner_id, tenant_ref }: TenantAddress,
  label?: string,
): Promise<void> {
  await trx('registry.deletions').insert({ partner_id, tenant_ref, label });
}

/** Call it with the tenants and their servers locked, so that no deletion is under way. */
export async function assertNotDeletedSince(
  trx: Knex.Transaction,
  registrations: Registration[],
): Promise<void> {
  if (registrations.length === 0) return;
  const { rows } = await trx.raw<{ rows: unknown[] }>(
    `select true from ? join registry.deletions using (partner_id, tenant_ref)
     where deletions.ticket > batch.ticket and coalesce(deletions.label, batch.label) = batch.label limit 1`,
    [rowSet(trx, { partner_id: 'uuid', tenant_ref: 'text', label: 'text', ticket: 'bigint' }, registrations)],
  );
  if (rows.length === 0) return;
  throw new ServiceError(
    409,
    'invalid_state',
    'The tenant or its server was deleted after this registration was sent.',
  );
}
