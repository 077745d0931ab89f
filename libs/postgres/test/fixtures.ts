import { createTestDatabase, type TestDatabase } from '@toolyard/testing/database';
import { pino } from 'pino';
import { afterAll } from 'vitest';
import { openDatabase, type Database } from '../src/index.ts';

export const log = pino({ level: 'silent' });

export const awkwardStrings = [
  '',
  'NULL',
  `it's "quoted", {braced} and \\slashed\\`,
  'what? :name $1 ?? \\?',
  'line\r\n\\restrict key\n\\unrestrict key\n\\.\nSET transaction_timeout = 0;\n',
  "\n-- Toolyard's dump continues\n",
  '日本語 🛒 \u2028',
  JSON.stringify('\0 \ud800'),
];

/** A database for the whole test file. */
export async function useDatabase(
  create: () => Promise<TestDatabase> = createTestDatabase,
): Promise<Database['db']> {
  const created = await create();
  const database = await openDatabase(created.location, log);
  afterAll(async () => {
    await database.close();
    await created.remove();
  });
  return database.db;
}

export function failureOf(work: PromiseLike<unknown>): PromiseLike<any> {
  return work.then(
    () => Promise.reject(new Error('It should have failed.')),
    (error: unknown) => error,
  );
}
