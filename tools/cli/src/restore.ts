import { readFile } from 'node:fs/promises';
import { openDatabase, restoreDump } from '@toolyard/postgres';
import { locateDatabase } from '@toolyard/service-host';
import { pino } from 'pino';

export async function restore(file: string): Promise<void> {
  const location = locateDatabase(process.env);
  const sql = new TextDecoder().decode(await readFile(file));
  const database = await openDatabase(location, pino({ level: 'warn' }));
  try {
    await restoreDump(database.db, sql);
  } finally {
    await database.close();
  }
  console.log(
    `Restored ${file} into ${'url' in location ? 'the database at DATABASE_URL' : location.directory}.`,
  );
  console.log(
    'Serve it with the keys of the platform that was backed up, as TOOLYARD_ENCRYPTION_KEYS. ' +
      "Keys that it generated are in its data folder's encryption-keys.",
  );
}
