import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { dumpEmbedded } from '@toolyard/postgres';
import { locateDatabase } from '@toolyard/service-host';

export async function backup(file: string): Promise<void> {
  const location = locateDatabase(process.env);
  if ('url' in location) {
    throw new Error(
      'DATABASE_URL is set, and this backs up the embedded database. For a server, use pg_dump.',
    );
  }
  if (existsSync(file)) throw new Error(`${file} exists already, and a backup replaces nothing.`);

  const sql = await dumpEmbedded(location.directory);
  await writeFile(file, sql, { flag: 'wx', mode: 0o600, flush: true }).catch(
    async (error: NodeJS.ErrnoException) => {
      // A full disk must not leave something that looks like a backup.
      if (error.code !== 'EEXIST') await rm(file, { force: true });
      throw error;
    },
  );
  const keys = path.join(path.dirname(location.directory), 'encryption-keys');
  console.log(`Backed up to ${file}.`);
  console.log(
    `It does not hold the keys to its encrypted tokens: keep ${existsSync(keys) ? `${keys}, or ` : ''}` +
      'whatever you set as TOOLYARD_ENCRYPTION_KEYS, somewhere else.',
  );
}
