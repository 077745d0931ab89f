import { existsSync } from 'node:fs';
import { open, readdir, readFile, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { runTask } from './thread.ts';

/** The PostgreSQL inside the pinned PGlite. */
const majorVersion = '19';

/** Makes the database if there is none. It appears by a rename, since a half-made one would never open. */
export async function prepareFolder(directory: string): Promise<void> {
  if (!existsSync(directory) || (await readdir(directory)).length === 0) {
    const draft = `${directory}.new`;
    await rm(draft, { recursive: true, force: true });
    await runTask({ task: 'initialize', directory: draft });
    const files = await readdir(draft, { recursive: true });
    for (const file of [...files, '.']) await sync(path.join(draft, file));
    await rename(draft, directory);
    await sync(path.dirname(directory));
  }
  await checkVersion(directory);
}

export async function checkVersion(directory: string): Promise<void> {
  const file = path.join(directory, 'PG_VERSION');
  if (!existsSync(file)) throw new Error(`${directory} is not a database folder: it has no PG_VERSION file.`);
  const version = (await readFile(file, 'utf8')).trim();
  if (version !== majorVersion) {
    throw new Error(
      `${directory} was written by PostgreSQL ${version}, and this Toolyard embeds PostgreSQL ${majorVersion}. ` +
        'Back it up with the Toolyard that wrote it, then restore it with this one.',
    );
  }
}

async function sync(file: string): Promise<void> {
  const handle = await open(file);
  await handle.sync().finally(() => handle.close());
}
