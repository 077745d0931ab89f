import type { Parts } from '../parts.ts';
import type { TenantAddress } from '../tenants/tenant-store.ts';

const serversPerCommit = 500;

/** Moves servers off catalogs that other rules sanitized, from the stored lists: no partner is asked. */
export async function resanitizeCatalogs(
  { db, catalogs, changes }: Pick<Parts, 'db' | 'catalogs' | 'changes'>,
  signal: AbortSignal,
): Promise<void> {
  const outdated: string[] = await db('registry.catalogs')
    .whereNot({ rules_version: await catalogs.askRulesVersion(signal) })
    .whereRaw('exists (select from registry.tool_servers where catalog_id = catalogs.id)')
    .pluck('id');
  for (const id of outdated) {
    if (signal.aborted) return;
    const catalog = await catalogs.remake(id);
    // During a deploy, a sanitizer with the older rules may have answered.
    let moved = catalog.id === id ? 0 : serversPerCommit;
    while (moved === serversPerCommit) {
      moved = await changes.commit(async (trx, announce) => {
        const { rows } = await trx.raw<{ rows: TenantAddress[] }>(
          `update registry.tool_servers set catalog_id = ?, namespace = ? where id = any(array(
             select id from registry.tool_servers where catalog_id = ? limit ? for no key update skip locked))
           returning partner_id, tenant_ref`,
          [catalog.id, catalog.namespace, id, serversPerCommit],
        );
        rows.forEach(announce);
        return rows.length;
      });
    }
  }
}
