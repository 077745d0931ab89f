import { createHash, randomBytes } from 'node:crypto';
import type { AuthenticateResponse, Key } from '@toolyard/contracts';
import { newId } from '@toolyard/postgres';
import { ServiceError } from '@toolyard/service-error';
import type { Knex } from 'knex';

export interface KeyRow {
  id: string;
  kind: 'partner' | 'agent' | 'user';
  prefix: string;
  partner_id: string;
  tenant_id: string | null;
  user_id: string | null;
  /** The partner key that made a user token. */
  made_by: string | null;
  expires_at: Date | null;
  created_at: Date;
}

// A key holds 256 random bits, so a fast hash is as safe as a slow one.
const hashOf = (key: string) => createHash('sha256').update(key).digest();

export function toKey({ id, prefix, user_id, created_at }: KeyRow): Key {
  return { id, prefix, user_id: user_id ?? undefined, created_at };
}

export async function addKey(
  db: Knex,
  fields: Pick<KeyRow, 'kind' | 'partner_id'> & Partial<KeyRow>,
): Promise<{ key: Key; api_key: string }> {
  const kindPrefix = `ty_${fields.kind}_`;
  const api_key = kindPrefix + randomBytes(32).toString('hex');
  const [row] = await db('registry.keys')
    .insert({
      ...fields,
      id: newId(),
      hash: hashOf(api_key),
      prefix: api_key.slice(0, kindPrefix.length + 6),
    })
    .returning<KeyRow[]>('*');
  return { key: toKey(row!), api_key };
}

export async function authenticate(db: Knex, apiKey: string): Promise<AuthenticateResponse> {
  const { rows } = await db.raw<{ rows: (KeyRow & { ref: string | null })[] }>(
    `select keys.id, kind, keys.partner_id, user_id, expires_at, ref
     from registry.keys left join registry.tenants on tenants.id = keys.tenant_id
     where hash = ? and (expires_at is null or expires_at > now())`,
    [hashOf(apiKey)],
  );
  const [row] = rows;
  if (!row) throw new ServiceError(401, 'invalid_key', 'The key is unknown, revoked or expired.');
  return {
    kind: row.kind,
    key_id: row.id,
    partner_id: row.partner_id,
    tenant_ref: row.ref ?? undefined,
    user_id: row.user_id ?? undefined,
    expires_at: row.expires_at ?? undefined,
  };
}
