import type { AuditReport } from '@toolyard/contracts';
import { stringifyJson } from '@toolyard/json';
import { newId, rowSet } from '@toolyard/postgres';
import type { CallContext } from '@toolyard/rpc';
import type { Knex } from 'knex';
import { type Origin, originColumns } from './origin.ts';

export type NewAuditEntry = Origin & AuditReport;

interface Act extends Omit<Origin, 'created_at'> {
  action: string;
  target: string;
  /** Never a secret. */
  detail?: object;
}

const columns = {
  ...originColumns,
  id: 'uuid',
  actor: 'text',
  action: 'text',
  target: 'text',
  detail_json: 'text',
} as const;

export function auditEntry({ actor }: CallContext, { detail, ...act }: Act): NewAuditEntry {
  return {
    ...act,
    actor: actor ?? 'internal',
    detail_json: detail && stringifyJson(detail),
    created_at: new Date(),
  };
}

export async function addAuditEntries(db: Knex, entries: NewAuditEntry[]): Promise<void> {
  if (entries.length === 0) return;
  await db.raw(`insert into registry.audit_entries (${Object.keys(columns).join()}) select * from ?`, [
    rowSet(
      db,
      columns,
      entries.map((entry) => ({ ...entry, id: newId() })),
    ),
  ]);
}

/** Records what the caller did, in the transaction that does it. */
export function audit(trx: Knex.Transaction, caller: CallContext, act: Act): Promise<void> {
  return addAuditEntries(trx, [auditEntry(caller, act)]);
}
