import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readdir, rm, symlink } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';

// macOS allows the fewest. Node cuts a longer path short without a word.
const maxSocketPathBytes = 103;

/**
 * Keeps other processes out of `directory`, and returns the way to let them in again.
 *
 * The lock is a listening socket in `<directory>.lock`. The kernel closes it however its process dies, so no pid or
 * timeout is involved. Each contender listens before it looks for others, so two can never both win.
 */
export async function lockFolder(directory: string): Promise<() => Promise<void>> {
  const folder = `${path.resolve(directory)}.lock`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const name = randomBytes(6).toString('hex');
  const server = createServer((socket) => socket.destroy()).unref();
  const unlock = async (): Promise<void> => {
    server.close();
    await rm(path.join(folder, name), { force: true });
  };

  const isTooLong = Buffer.byteLength(path.join(folder, name)) > maxSocketPathBytes;
  const shortPath = isTooLong ? path.join(tmpdir(), `toolyard-${name}`) : folder;
  if (isTooLong) await symlink(folder, shortPath);
  try {
    await once(server.listen(path.join(shortPath, name)), 'listening');
    const others = (await readdir(folder)).filter((other) => other !== name);
    const alive = await Promise.all(others.map((other) => isListening(path.join(shortPath, other))));
    if (alive.includes(true)) {
      throw new Error(
        `The data folder ${directory} is already in use by another Toolyard process. Stop it, or set another TOOLYARD_DATA_DIR.`,
      );
    }
    await Promise.all(others.map((other) => rm(path.join(folder, other), { force: true })));
    return unlock;
  } catch (error) {
    await unlock();
    throw error;
  } finally {
    if (isTooLong) await rm(shortPath);
  }
}

function isListening(socketPath: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(socketPath, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on('error', ({ code = '' }: NodeJS.ErrnoException) => {
      resolve(!['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes(code));
    });
  });
}
