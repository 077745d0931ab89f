import type { Job, LineError } from '@toolyard/contracts';
import { rowSet } from '@toolyard/postgres';
import type { Knex } from 'knex';
import { asId, notFound, storable } from '../requests.ts';

export interface JobRow {
  id: string;
  partner_id: string;
  /** A draft's lines are still being stored, and nobody has been told its id. */
  status: 'draft' | 'running' | 'completed';
  total: number;
  succeeded: number;
  failed: number;
  created_at: Date;
}

/** With `server_id`, a server to refresh, or to move to `url`. Without, one to register. */
export interface NewLine {
  id: string;
  line: number;
  ref: string;
  server_id?: string | null;
  label?: string | null;
  url?: string | null;
  /** Sealed. */
  auth_token?: string | null;
  enable_tools?: boolean | null;
}

export interface LineRow extends Required<NewLine> {
  /** A registration that the partner makes after the import wins, whichever is stored first. */
  ticket: number;
}

const lineColumns = {
  id: 'uuid',
  line: 'integer',
  ref: 'text',
  server_id: 'uuid',
  label: 'text',
  url: 'text',
  auth_token: 'text',
  enable_tools: 'boolean',
} as const;
// A running job is polled, so its whole list waits for its end.
const maxErrorsWhileRunning = 1000;
const errorsPerQuery = 2000;
const maxDetailLength = 500;

export async function addLines(db: Knex, jobId: string, lines: NewLine[]): Promise<void> {
  if (lines.length === 0) return;
  await db.raw(
    `insert into registry.job_lines (job_id, ${Object.keys(lineColumns).join()}) select ?, * from ?`,
    [jobId, rowSet(db, lineColumns, lines)],
  );
}

export async function addLineErrors(db: Knex, jobId: string, errors: LineError[]): Promise<void> {
  if (errors.length === 0) return;
  await db.raw('insert into registry.job_errors (job_id, line, ref, code, detail) select ?, * from ?', [
    jobId,
    rowSet(
      db,
      { line: 'integer', ref: 'text', code: 'text', detail: 'text' },
      errors.map((error) => ({ ...error, detail: storable(error.detail.slice(0, maxDetailLength)) })),
    ),
  ]);
}

async function listErrors(db: Knex, { id, status, failed }: Omit<Job, 'errors'>) {
  const wanted = status === 'completed' ? failed : Math.min(failed, maxErrorsWhileRunning);
  const errors: LineError[] = [];
  for (let start = 0; start < wanted; start += errorsPerQuery) {
    const rows = await db('registry.job_errors')
      .where({ job_id: id })
      .where('line', '>', errors.at(-1)?.line ?? 0)
      .orderBy('line')
      .limit(Math.min(wanted - start, errorsPerQuery))
      .select<LineError[]>('line', 'ref', 'code', 'detail');
    errors.push(...rows.map((row) => ({ ...row, ref: row.ref ?? undefined })));
  }
  return errors;
}

export async function getJob(db: Knex, partnerId: string, jobId: string): Promise<Job> {
  const job = await db('registry.jobs')
    .where({ id: asId(jobId), partner_id: asId(partnerId) })
    .whereNot({ status: 'draft' })
    .first<Job | undefined>('id', 'status', 'total', 'succeeded', 'failed', 'created_at');
  if (!job) throw notFound('import');
  return { ...job, errors: await listErrors(db, job) };
}
