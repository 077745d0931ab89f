import type { LineError } from '@toolyard/contracts';
import { checkUrl } from '@toolyard/egress';
import { newId } from '@toolyard/postgres';
import { ServiceError } from '@toolyard/service-error';
import { z } from 'zod';
import { authToken, label, parseRequest, tenantRef, url } from '../requests.ts';
import type { Keyring } from '../secrets/keyring.ts';
import { type ImportEntry, notUtf8 } from './import-file.ts';
import type { NewLine } from './job-store.ts';

const wholeNumberAsText = (value: unknown) =>
  typeof value === 'bigint' || Number.isSafeInteger(value) ? String(value) : value;

const decoded = (field: z.ZodString) => field.refine((value) => !value.includes('\uFFFD'), notUtf8);

const merchant = z.object({
  ref: z.preprocess(wholeNumberAsText, decoded(tenantRef)),
  label: decoded(label),
  url: decoded(url),
  auth_token: authToken(1).trim(),
  enable_tools: z.union([z.boolean(), z.stringbool()], 'must be true, false, yes, no, 1 or 0').nullish(),
});

/**
 * A line to queue, with its token sealed, or why it cannot be. An error names its ref only once the other
 * fields are known to be in their places: in a line whose cells have slipped, the ref may be the token.
 */
export function checkImportEntry(
  entry: ImportEntry,
  allowedHosts: string[],
  keyring: Keyring,
): NewLine | LineError {
  const { line } = entry;
  if ('fault' in entry) return { line, code: 'invalid_line', detail: entry.fault };
  let ref: string | undefined;
  try {
    const fields = parseRequest(merchant, entry.fields, 'line');
    if (URL.canParse(fields.url)) ref = fields.ref;
    checkUrl(fields.url, allowedHosts, 'tool server');
    const id = newId();
    return { ...fields, id, line, auth_token: keyring.seal('job_lines', id, fields.auth_token) };
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    return { line, ref, code: error.code, detail: error.message };
  }
}
