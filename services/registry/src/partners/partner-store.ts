import type { Limits, Partner } from '@toolyard/contracts';
import type { Knex } from 'knex';
import { asId, notFound } from '../requests.ts';

export interface PartnerRow {
  id: string;
  name: string;
  allowed_hosts: string[];
  retention_days: number;
  /** Only those that were set. */
  limits: Partial<Limits>;
  policies_revision: number;
  /** Text when the row comes inside another, as JSON. */
  created_at: Date | string;
}

/** A partner may list an origin for each merchant, so they are read only where they are needed. */
export interface WholePartnerRow extends PartnerRow {
  allowed_origins: string[];
}

export const partnerColumns = [
  'id',
  'name',
  'allowed_hosts',
  'retention_days',
  'limits',
  'policies_revision',
  'created_at',
] as const;

const defaultLimits: Limits = {
  calls_in_flight_per_host: 256,
  turns_per_user_minute: 20,
  open_tasks_per_user: 5,
};

export function toPartner({ policies_revision, limits, created_at, ...fields }: WholePartnerRow): Partner {
  return { ...fields, limits: { ...defaultLimits, ...limits }, created_at: new Date(created_at) };
}

export async function getPartner(db: Knex, id: string): Promise<PartnerRow> {
  const row = await db<PartnerRow>('registry.partners')
    .where('id', asId(id))
    .first(...partnerColumns);
  if (!row) throw notFound('partner');
  return row;
}
