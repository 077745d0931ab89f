import type { Change } from '@toolyard/contracts';
import { Batcher, newId, rowSet } from '@toolyard/postgres';
import { ServiceError } from '@toolyard/service-error';
import type { Knex } from 'knex';
import { addAuditEntries, auditEntry, type NewAuditEntry } from '../activity/audit.ts';
import type { Parts } from '../parts.ts';
import { notFound } from '../requests.ts';
import { tellTransitions } from '../server-events/tell-transitions.ts';
import type { TenantAddress } from '../tenants/tenant-store.ts';
import { assertNotDeletedSince } from './deletions.ts';
import { applyFinding, createServer, type Finding, type Registration, type Update } from './findings.ts';
import { putServers, type ServerRow, type Transition } from './server-store.ts';

type Dependencies = Pick<Parts, 'catalogs' | 'changes' | 'keyring' | 'settings'>;

/** Only under the tenant's lock is it known that a registration's label needs a hashed namespace. */
type Outcome = Transition | ServiceError | { needsHashedLabel: Registration };

const findingsPerCommit = 100;
// What the other services cache of a server.
const cachedColumns = [
  'revision',
  'catalog_id',
  'enable_tools',
  'held_json',
  'status',
  'protocol_version',
  'transport',
] as const;

const addressOf = ({ partner_id, tenant_ref }: TenantAddress) => partner_id + tenant_ref;
const serverIdOf = (update: Update) => (update.kind === 'reported' ? update.server_id : update.seen.id);

/** Creates the tenants that are new and locks the others. Answers with their ids, by address. */
async function claimTenants(trx: Knex.Transaction, registrations: Registration[]) {
  if (registrations.length === 0) return new Map<string, string>();
  const distinct = new Map(registrations.map((registration) => [addressOf(registration), registration]));
  const tenants = [...distinct.values()].map(({ partner_id, tenant_ref: ref }) => ({
    id: newId(),
    partner_id,
    ref,
    lower_ref: ref.toLowerCase(),
  }));
  const { rows } = await trx.raw<{ rows: (TenantAddress & { id: string })[] }>(
    `insert into registry.tenants (id, partner_id, ref, lower_ref) select * from ? order by partner_id, ref
     on conflict (partner_id, ref) do update set lower_ref = excluded.lower_ref
     returning id, partner_id, ref as tenant_ref`,
    [rowSet(trx, { id: 'uuid', partner_id: 'uuid', ref: 'text', lower_ref: 'text' }, tenants)],
  );
  return new Map(rows.map((row) => [addressOf(row), row.id]));
}

function auditOf(finding: Finding, { before, after }: Transition): NewAuditEntry[] {
  if (!('caller' in finding) || !finding.caller) return [];
  const { partner_id, tenant_id, tenant_ref, id: target, label, url, enable_tools } = after;
  const verb = finding.kind === 'refreshed' ? 'refreshed' : before ? 'updated' : 'registered';
  const detail = { label, url, enable_tools, revision: after.revision };
  return [
    auditEntry(finding.caller, {
      partner_id,
      tenant_id,
      tenant_ref,
      action: `tool_server.${verb}`,
      target,
      detail,
    }),
  ];
}

/** Stores findings about servers, with their events and announcements. Those that arrive together share a commit. */
export class ServerWriter {
  readonly #parts: Dependencies;
  readonly #batcher: Batcher<Finding, Outcome>;

  constructor(parts: Dependencies) {
    this.#parts = parts;
    this.#batcher = new Batcher({
      maxItems: findingsPerCommit,
      write: (findings) => parts.changes.commit((trx, announce) => this.#write(trx, announce, findings)),
    });
  }

  /** `after` is `before` itself when the finding was out of date. Fails if the server has been deleted. */
  async store(finding: Finding): Promise<Transition> {
    const outcome = await this.#batcher.add(finding);
    if (outcome instanceof ServiceError) throw outcome;
    if ('after' in outcome) return outcome;
    const { discovery, ...registration } = outcome.needsHashedLabel;
    const catalog = await this.#parts.catalogs.remake(discovery.catalog.id, { hash_label: true });
    return this.store({ ...registration, discovery: { ...discovery, catalog } });
  }

  flush(): Promise<void> {
    return this.#batcher.flush();
  }

  async #write(trx: Knex.Transaction, announce: (change: Change) => void, findings: Finding[]) {
    const registrations = findings.filter((finding) => finding.kind === 'registered');
    const tenantIds = await claimTenants(trx, registrations);
    const serverIds = findings.filter((finding) => finding.kind !== 'registered').map(serverIdOf);
    const locked = await trx<ServerRow>('registry.tool_servers')
      .whereRaw('tenant_id = any(?) or id = any(?)', [[...tenantIds.values()], serverIds])
      .orderBy('id')
      .forNoKeyUpdate();
    // This undoes the tenants that were just created, and the batcher then finds the registration at fault.
    await assertNotDeletedSince(trx, registrations);
    const rows = new Map(locked.map((row) => [row.id, row]));

    const transitions: Transition[] = [];
    const entries: NewAuditEntry[] = [];
    const outcomes = findings.map((finding) => {
      const outcome = this.#apply(finding, rows, tenantIds);
      if (!('after' in outcome) || outcome.after === outcome.before) return outcome;
      const { before, after } = outcome;
      rows.set(after.id, after);
      transitions.push(outcome);
      entries.push(...auditOf(finding, outcome));
      if (cachedColumns.some((column) => before?.[column] !== after[column]))
        announce({ partner_id: after.partner_id, tenant_ref: after.tenant_ref });
      return outcome;
    });

    const changedIds = new Set(transitions.map(({ after }) => after.id));
    if (changedIds.size > 0)
      await putServers(
        trx,
        Array.from(changedIds, (id) => rows.get(id)!),
      );
    await addAuditEntries(trx, entries);
    await tellTransitions(trx, transitions);
    return outcomes;
  }

  #apply(finding: Finding, rows: Map<string, ServerRow>, tenantIds: Map<string, string>): Outcome {
    const { keyring, settings } = this.#parts;
    const circumstances = {
      keyring,
      refreshIntervalMs: settings.TOOLYARD_REFRESH_INTERVAL_MS,
      now: new Date(),
    };
    const update = (before: ServerRow) => ({ before, after: applyFinding(before, finding, circumstances) });
    if (finding.kind !== 'registered') {
      const row = rows.get(serverIdOf(finding));
      return row ? update(row) : notFound('tool server');
    }

    const id = tenantIds.get(addressOf(finding))!;
    const servers = [...rows.values()].filter(({ tenant_id }) => tenant_id === id);
    const row = servers.find(({ label }) => label === finding.label);
    const { catalog } = finding.discovery;
    const collides = row?.hash_label ?? servers.some(({ namespace }) => namespace === catalog.namespace);
    if (collides && !catalog.hash_label) return { needsHashedLabel: finding };
    if (row) return update(row);
    const limit = settings.TOOLYARD_MAX_SERVERS_PER_TENANT;
    if (servers.length >= limit)
      return new ServiceError(
        422,
        'too_many_tool_servers',
        `A tenant may have at most ${limit} tool servers.`,
      );
    return { before: undefined, after: createServer(finding, id, circumstances) };
  }
}
