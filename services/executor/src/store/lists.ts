import { type BookingRow, bookingsTable } from '@toolyard/builtin-tools';
import type { InvocationStatus } from '@toolyard/contracts';
import { isId, type Page, type PageRequest, readPage } from '@toolyard/postgres';
import type { Knex } from 'knex';
import { type InvocationRow, invocationsTable } from './invocation-row.ts';

export type InvocationFilter = ({ partner_id: string } | { tenant_id: string }) & {
  status?: InvocationStatus;
  tool?: string;
};

const newestFirst = { by: ['created_at', 'id'], direction: 'desc' as const };
const maxPageBytes = 16 * 2 ** 20;

/** A page ends early rather than hold more than `maxPageBytes` of arguments and results. */
export async function listInvocations(
  db: Knex,
  filter: InvocationFilter,
  request: PageRequest,
): Promise<Page<InvocationRow>> {
  const sizes = db<{ id: string; bytes: number }>(invocationsTable).where(filter);
  sizes.select(
    'id',
    db.raw('coalesce(octet_length(arguments_json), 0) + coalesce(octet_length(result_json), 0) as bytes'),
  );
  // Running rows are kept out of the indexes on status, which makes a write cheaper, and found by their leases.
  if (filter.status === 'running') sizes.whereNotNull('due_at');
  let page = await readPage(sizes, newestFirst, request);
  let total = 0;
  const fitting = page.data.findIndex(({ bytes }, index) => (total += bytes) > maxPageBytes && index > 0);
  if (fitting > 0) page = await readPage(sizes, newestFirst, { cursor: request.cursor, limit: fitting });
  const ids = page.data.map(({ id }) => id);
  return { data: await findInvocations(db, filter, ids), next_cursor: page.next_cursor };
}

/** Those that exist and pass the filter, in the order asked. */
export async function findInvocations(
  db: Knex,
  filter: InvocationFilter,
  ids: string[],
): Promise<InvocationRow[]> {
  // The filter is applied here, so that no plan can prefer its index to the primary key.
  const rows: InvocationRow[] = await db(invocationsTable).whereRaw('id = any(?)', [ids.filter(isId)]);
  const wanted = Object.entries(filter) as [keyof InvocationRow, string][];
  const passing = rows.filter((row) => wanted.every(([column, value]) => row[column] === value));
  const byId = new Map(passing.map((row) => [row.id, row]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

export function listBookings(db: Knex, tenant_id: string, request: PageRequest): Promise<Page<BookingRow>> {
  return readPage(
    db<BookingRow>(bookingsTable).where({ tenant_id }),
    { by: 'id', direction: 'desc' },
    request,
  );
}
