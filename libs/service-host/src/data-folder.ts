import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { DatabaseLocation } from '@toolyard/postgres';
import { databaseSettings, type Environment, readSettings, withoutBlanks } from './settings.ts';

const generatedSecrets = {
  TOOLYARD_ADMIN_KEY: { file: 'admin-key', encoding: 'hex' },
  TOOLYARD_INTERNAL_TOKEN: { file: 'internal-token', encoding: 'hex' },
  TOOLYARD_ENCRYPTION_KEYS: { file: 'encryption-keys', encoding: 'base64' },
} as const;

export function locateDatabase(env: Environment): DatabaseLocation {
  const settings = readSettings(databaseSettings, env);
  return settings.DATABASE_URL
    ? { url: settings.DATABASE_URL, maxConnections: settings.TOOLYARD_DATABASE_CONNECTIONS }
    : { directory: path.resolve(settings.TOOLYARD_DATA_DIR, 'database') };
}

/** Adds the secrets that an embedded platform keeps in its data folder, where they are not set. */
export async function withStoredSecrets(env: Environment, { generate = false } = {}): Promise<Environment> {
  const { DATABASE_URL: url, TOOLYARD_DATA_DIR: folder } = readSettings(databaseSettings, env);
  const complete = withoutBlanks(env);
  if (url) return complete;
  if (generate) await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const [name, { file, encoding }] of Object.entries(generatedSecrets)) {
    const location = path.join(folder, file);
    if (complete[name]) continue;
    if (generate && !existsSync(location)) await createOnce(location, randomBytes(32).toString(encoding));
    if (existsSync(location)) complete[name] = (await readFile(location, 'utf8')).trim();
  }
  return complete;
}

/** A link appears whole or not at all, and never replaces the secret of a process that got there first. */
async function createOnce(location: string, secret: string) {
  const draft = `${location}.${randomUUID()}`;
  await writeFile(draft, `${secret}\n`, { mode: 0o600, flush: true });
  try {
    await link(draft, location);
  } catch (error) {
    if (!existsSync(location)) throw error;
  } finally {
    await rm(draft);
  }
}
