// What can be learnt about a server, and how each finding changes its row. Discovery takes time, so any of
// them may arrive after something newer has been stored: then it changes nothing.
import type { HealthFinding } from '@toolyard/contracts';
import { newId } from '@toolyard/postgres';
import type { CallContext } from '@toolyard/rpc';
import type { Catalog } from '../catalogs/catalog-store.ts';
import { storable } from '../requests.ts';
import type { Keyring } from '../secrets/keyring.ts';
import type { ServerRow } from './server-store.ts';

export interface Discovery {
  /** Taken before the server was asked. */
  ticket: number;
  url: string;
  protocol_version: string;
  transport: string;
  catalog: Catalog;
}

export interface Registration {
  kind: 'registered';
  partner_id: string;
  tenant_ref: string;
  label: string;
  auth_token: string;
  enable_tools: boolean | undefined;
  /** Taken when the partner asked, which for an import is long before its discovery. */
  ticket: number;
  discovery: Discovery;
  /** For the audit trail. A job has one entry of its own. */
  caller?: CallContext;
}

interface Refresh {
  kind: 'refreshed';
  /** The row whose token was used. */
  seen: ServerRow;
  discovery: Discovery;
  /** Present for a background refresh. */
  held_json?: string;
  caller?: CallContext;
}

interface FailedRefresh {
  kind: 'failed';
  seen: ServerRow;
  ticket: number;
  status: ServerRow['status'];
  detail: string;
}

interface CallReport extends HealthFinding {
  kind: 'reported';
}

export type Update = Refresh | FailedRefresh | CallReport;
export type Finding = Registration | Update;

interface Circumstances {
  keyring: Keyring;
  refreshIntervalMs: number;
  now: Date;
}

const minRecheckMs = 30_000;
// A server may keep listing a tool that it keeps refusing, and each such call asks for a refresh.
const minStaleRefreshMs = 3000;
const maxDetailLength = 1000;

/** Jittered, so that a fleet imported in one minute does not come due in one minute. */
const after = (now: Date, ms: number) => new Date(now.getTime() + ms * (0.5 + Math.random()));
const earlier = (a: Date, b: Date) => (a < b ? a : b);

function withStatus(
  row: ServerRow,
  status: ServerRow['status'],
  detail: string | undefined,
  now: Date,
): ServerRow {
  const status_detail = status === 'healthy' || !detail ? null : storable(detail.slice(0, maxDetailLength));
  return {
    ...row,
    status,
    status_detail,
    status_changed_at: status === row.status ? row.status_changed_at : now,
  };
}

/** A broken server is asked again after as long as it has been broken, so the waits double. */
function recheckAt({ status_changed_at }: ServerRow, { now, refreshIntervalMs }: Circumstances) {
  const brokenMs = now.getTime() - status_changed_at.getTime();
  return after(now, Math.min(Math.max(brokenMs, minRecheckMs), refreshIntervalMs));
}

function discovered({ ticket, catalog, ...endpoint }: Discovery, { now, refreshIntervalMs }: Circumstances) {
  return {
    ...endpoint,
    host: new URL(endpoint.url).host,
    catalog_id: catalog.id,
    namespace: catalog.namespace,
    hash_label: catalog.hash_label,
    discovery_ticket: ticket,
    held_json: '[]',
    refreshed_at: now,
    due_at: after(now, refreshIntervalMs),
    lease_token: null,
  };
}

export function createServer(
  { partner_id, tenant_ref, label, auth_token, enable_tools = false, ticket, discovery }: Registration,
  tenant_id: string,
  circumstances: Circumstances,
): ServerRow {
  const id = newId();
  return {
    ...discovered(discovery, circumstances),
    id,
    partner_id,
    tenant_id,
    tenant_ref,
    label,
    auth_token: circumstances.keyring.seal('tool_servers', id, auth_token),
    revision: 1,
    enable_tools,
    settings_json: '[]',
    status: 'healthy',
    status_detail: null,
    status_changed_at: circumstances.now,
    registration_ticket: ticket,
  };
}

function register(row: ServerRow, finding: Registration, circumstances: Circumstances): ServerRow {
  const { auth_token, enable_tools = row.enable_tools, ticket, discovery } = finding;
  const { keyring, now } = circumstances;
  if (ticket < row.registration_ticket) return row;
  const rotated =
    discovery.url !== row.url || auth_token !== keyring.open('tool_servers', row.id, row.auth_token);
  const registered = { ...row, enable_tools, registration_ticket: ticket };
  if (!rotated && discovery.ticket < row.discovery_ticket) return registered;
  return {
    ...withStatus(registered, 'healthy', undefined, now),
    ...discovered(discovery, circumstances),
    auth_token: keyring.seal('tool_servers', row.id, auth_token),
    revision: row.revision + Number(rotated),
  };
}

function refresh(
  row: ServerRow,
  { seen, discovery, held_json }: Refresh,
  circumstances: Circumstances,
): ServerRow {
  const moved = discovery.url !== row.url;
  if (seen.revision !== row.revision || (!moved && discovery.ticket < row.discovery_ticket)) return row;
  // What is held was worked out from the row as it was seen.
  if (held_json !== undefined && seen.discovery_ticket !== row.discovery_ticket) return row;
  return {
    ...withStatus(row, 'healthy', undefined, circumstances.now),
    ...discovered(discovery, circumstances),
    ...(held_json !== undefined && { held_json }),
    revision: row.revision + Number(moved),
  };
}

function fail(
  row: ServerRow,
  { seen, ticket, status, detail }: FailedRefresh,
  circumstances: Circumstances,
): ServerRow {
  if (seen.revision !== row.revision || ticket < row.discovery_ticket) return row;
  const broken = withStatus(row, status, detail, circumstances.now);
  return { ...broken, due_at: recheckAt(broken, circumstances), lease_token: null };
}

function report(row: ServerRow, finding: CallReport, circumstances: Circumstances): ServerRow {
  if (finding.revision !== row.revision) return row;
  const { status, detail, catalog_stale } = finding;
  const next = status === 'unspecified' ? { ...row } : withStatus(row, status, detail, circumstances.now);
  // While a refresh is under way, `due_at` is the end of its lease.
  if (row.lease_token) return next;
  if (next.status !== 'healthy') next.due_at = earlier(next.due_at, recheckAt(next, circumstances));
  if (catalog_stale)
    next.due_at = earlier(next.due_at, new Date(row.refreshed_at.getTime() + minStaleRefreshMs));
  return next;
}

/** The same row, not a copy, when the finding is out of date. */
export function applyFinding(row: ServerRow, finding: Finding, circumstances: Circumstances): ServerRow {
  switch (finding.kind) {
    case 'registered':
      return register(row, finding, circumstances);
    case 'refreshed':
      return refresh(row, finding, circumstances);
    case 'failed':
      return fail(row, finding, circumstances);
    case 'reported':
      return report(row, finding, circumstances);
  }
}
