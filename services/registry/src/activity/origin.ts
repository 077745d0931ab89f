import type { ColumnTypes } from '@toolyard/postgres';

/** Whom an event or an audit entry concerns, by which lists and erasures find it. */
export interface Origin {
  partner_id: string;
  tenant_id?: string | undefined;
  tenant_ref?: string | undefined;
  user_id?: string | undefined;
  created_at: Date;
}

export const originColumns: ColumnTypes<Origin> = {
  partner_id: 'uuid',
  tenant_id: 'uuid',
  tenant_ref: 'text',
  user_id: 'text',
  created_at: 'timestamptz',
};
