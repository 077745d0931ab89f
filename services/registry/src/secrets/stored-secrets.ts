import type { RewrapSecretsResponse } from '@toolyard/contracts';
import { rowSet } from '@toolyard/postgres';
import { StartupError } from '@toolyard/service-host';
import type { Knex } from 'knex';
import { keyIdLength, type Keyring, secretColumns, type SecretTable } from './keyring.ts';

const tables = Object.keys(secretColumns) as SecretTable[];
const rewrapBatchSize = 500;

async function countByKey(db: Knex) {
  const secrets = tables.map((table) => `select ${secretColumns[table]} as sealed from registry.${table}`);
  const { rows } = await db.raw<{ rows: { key_id: string; count: number }[] }>(
    `select left(sealed, ${keyIdLength}) as key_id, count(*) from (${secrets.join(' union all ')}) as secrets
     where sealed is not null group by 1`,
  );
  return rows;
}

const sum = (counts: { count: number }[]) => counts.reduce((total, { count }) => total + count, 0);

export async function assertSecretsOpen(db: Knex, keyring: Keyring): Promise<void> {
  const locked = (await countByKey(db)).filter(({ key_id }) => !keyring.has(key_id));
  if (locked.length === 0) return;
  throw new StartupError(
    `TOOLYARD_ENCRYPTION_KEYS lacks the key that encrypted ${sum(locked)} of the stored secrets ` +
      `(key id ${locked.map(({ key_id }) => key_id).join(', ')}). Add it after the newest key. Nothing was changed.`,
  );
}

/** Rows that a registration is changing are left for a later batch, so neither waits nor undoes the other. */
export async function rewrapSecrets(db: Knex, keyring: Keyring): Promise<RewrapSecretsResponse> {
  let rewrapped = 0;
  for (const table of tables) {
    const column = secretColumns[table];
    await db.transaction(async (trx) => {
      const rows: { id: string; sealed: string }[] = await trx(`registry.${table}`)
        .select('id', { sealed: column })
        .whereNot(column, 'like', `${keyring.newestId}%`)
        .limit(rewrapBatchSize - rewrapped)
        .forNoKeyUpdate()
        .skipLocked();
      for (const row of rows)
        row.sealed = keyring.seal(table, row.id, keyring.open(table, row.id, row.sealed));
      await trx.raw('update registry.?? as stored set ?? = batch.sealed from ? where stored.id = batch.id', [
        table,
        column,
        rowSet(trx, { id: 'uuid', sealed: 'text' }, rows),
      ]);
      rewrapped += rows.length;
    });
  }
  const older = (await countByKey(db)).filter(({ key_id }) => key_id !== keyring.newestId);
  return { rewrapped, remaining: sum(older) };
}
