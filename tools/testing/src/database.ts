import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { openDatabase, type DatabaseLocation } from '@toolyard/postgres';
import { pino } from 'pino';
import manifest from '../../../package.json' with { type: 'json' };

export interface TestDatabase {
  /** The environment that points a Toolyard process at this database. */
  settings: Record<string, string>;
  location: DatabaseLocation;
  remove(): Promise<void>;
}

const log = pino({ level: 'silent' });
const templateName = `pglite-${manifest.dependencies['@electric-sql/pglite']}`;
const template = fileURLToPath(
  new URL(`../../../node_modules/.cache/toolyard/${templateName}`, import.meta.url),
);

/** An empty database: on the server that `TEST_DATABASE_URL` names, or else embedded. */
export function createTestDatabase(): Promise<TestDatabase> {
  const serverUrl = process.env.TEST_DATABASE_URL;
  return serverUrl ? createServerDatabase(serverUrl) : createEmbeddedDatabase();
}

export async function createServerDatabase(serverUrl: string): Promise<TestDatabase> {
  const name = `toolyard_test_${randomBytes(6).toString('hex')}`;
  const administer = async (sql: string): Promise<void> => {
    const server = await openDatabase({ url: serverUrl }, log);
    try {
      await server.db.raw(sql, [name]);
    } finally {
      await server.close();
    }
  };
  await administer('create database ??');
  const url = Object.assign(new URL(serverUrl), { pathname: name }).href;
  return {
    settings: { DATABASE_URL: url },
    location: { url },
    remove: () => administer('drop database if exists ?? with (force)'),
  };
}

export async function createEmbeddedDatabase(): Promise<TestDatabase & { location: { directory: string } }> {
  await makeTemplate();
  const dataDir = await mkdtemp(path.join(tmpdir(), 'toolyard-test-'));
  const directory = path.join(dataDir, 'database');
  await cp(template, directory, { recursive: true });
  return {
    settings: { TOOLYARD_DATA_DIR: dataDir },
    location: { directory },
    remove: () => rm(dataDir, { recursive: true, force: true }),
  };
}

// Initialising takes seconds, so the result is kept. Processes that race each make one, and the first rename wins.
async function makeTemplate(): Promise<void> {
  if (existsSync(template)) return;
  await mkdir(path.dirname(template), { recursive: true });
  const draft = await mkdtemp(`${template}-draft-`);
  const directory = path.join(draft, 'database');
  try {
    await (await openDatabase({ directory }, log)).close();
    await rename(directory, template);
  } catch (error) {
    if (!existsSync(template)) throw error;
  } finally {
    await rm(draft, { recursive: true });
  }
}
