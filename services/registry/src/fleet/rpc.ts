import type { FleetServiceDefinition, LineError } from '@toolyard/contracts';
import { checkUrl } from '@toolyard/egress';
import { type LeaseWorker, newId } from '@toolyard/postgres';
import type { CallContext, Handlers } from '@toolyard/rpc';
import { ServiceError } from '@toolyard/service-error';
import { z } from 'zod';
import { audit } from '../activity/audit.ts';
import { inSlices } from '../in-slices.ts';
import { getPartner } from '../partners/partner-store.ts';
import type { Parts } from '../parts.ts';
import { label, parseRequest, url } from '../requests.ts';
import { readImport } from './import-file.ts';
import { checkImportEntry } from './import-line.ts';
import { addLineErrors, addLines, getJob, type NewLine } from './job-store.ts';

interface Plan {
  partner_id: string;
  lines: NewLine[];
  /** The lines that have failed already. */
  errors: LineError[];
  action: string;
  detail?: object;
}

const importRequest = z.object({ format: z.enum(['json_lines', 'csv'], 'must be JSON Lines or CSV') });
const refreshRequest = z.object({ label, url: url.optional() });
const rowsPerStatement = 500;

export function fleetRpc(
  { db, keyring, settings }: Parts,
  jobs: LeaseWorker,
): Handlers<typeof FleetServiceDefinition> {
  // One transaction would hold the embedded database for seconds, so the job is a draft until all is stored.
  async function startJob({ partner_id, lines, errors, action, detail }: Plan, context: CallContext) {
    const id = newId();
    const total = lines.length + errors.length;
    await db('registry.jobs').insert({ id, partner_id, status: 'draft', total, failed: errors.length });
    for (let start = 0; start < total; start += rowsPerStatement) {
      await addLines(db, id, lines.slice(start, start + rowsPerStatement));
      await addLineErrors(db, id, errors.slice(start, start + rowsPerStatement));
    }
    await db.transaction(async (trx) => {
      const state = lines.length > 0 ? { status: 'running', due_at: trx.fn.now() } : { status: 'completed' };
      await trx('registry.jobs').where({ id }).update(state);
      await audit(trx, context, { partner_id, action, target: id, detail: { ...detail, total } });
    });
    jobs.wake();
    return { job: await getJob(db, partner_id, id) };
  }

  return {
    async startImport(request, context) {
      const { format } = parseRequest(importRequest, request);
      const { id: partner_id, allowed_hosts } = await getPartner(db, request.partner_id);
      const limits = {
        maxBytes: settings.TOOLYARD_MAX_IMPORT_BYTES,
        maxLines: settings.TOOLYARD_MAX_IMPORT_LINES,
      };
      const lines: NewLine[] = [];
      const errors: LineError[] = [];
      await inSlices(readImport(request.content, format, limits), (entry) => {
        if (!entry) return;
        const checked = checkImportEntry(entry, allowed_hosts, keyring);
        if ('code' in checked) errors.push(checked);
        else lines.push(checked);
      });
      if (lines.length + errors.length === 0)
        throw new ServiceError(422, 'invalid_import', 'The file lists no merchants.');
      return startJob({ partner_id, lines, errors, action: 'import.started' }, context);
    },

    async startFleetRefresh(request, context) {
      const { label, url } = parseRequest(refreshRequest, request);
      const { id: partner_id, allowed_hosts } = await getPartner(db, request.partner_id);
      if (url !== undefined) checkUrl(url, allowed_hosts, 'tool server');
      const lines: NewLine[] = [];
      let servers: { server_id: string; ref: string }[] = [];
      do {
        const page = db('registry.tool_servers')
          .where({ partner_id, label })
          .orderBy('id')
          .limit(rowsPerStatement);
        if (servers.length > 0) page.where('id', '>', servers.at(-1)!.server_id);
        servers = await page.select({ server_id: 'id', ref: 'tenant_ref' });
        for (const server of servers) lines.push({ ...server, id: newId(), line: lines.length + 1, url });
      } while (servers.length === rowsPerStatement);
      return startJob(
        { partner_id, lines, errors: [], action: 'fleet_refresh.started', detail: { label, url } },
        context,
      );
    },

    getJob: async ({ partner_id, job_id }) => ({ job: await getJob(db, partner_id, job_id) }),
  };
}
