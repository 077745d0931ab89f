import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { freePort } from './ports.ts';

export interface PostgresServer {
  url: string;
  /** The postmaster's. It changes with each `start()`. */
  readonly pid: number;
  /** Ends every connection and shuts down. The data stays. */
  stop(): Promise<void>;
  /** Starts again on the same port. */
  start(): Promise<void>;
  remove(): Promise<void>;
}

async function output(command: string, args: string[], options = {}): Promise<string> {
  return (await promisify(execFile)(command, args, options)).stdout.trim();
}

// PostgreSQL refuses to run as root.
async function findOwner(): Promise<{ uid: number; gid: number } | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  return {
    uid: Number(await output('id', ['-u', 'postgres'])),
    gid: Number(await output('id', ['-g', 'postgres'])),
  };
}

/** A throwaway PostgreSQL server on a free loopback port, from the installed binaries. */
export async function startPostgres(): Promise<PostgresServer> {
  const binaries = await output('pg_config', ['--bindir']);
  const owner = await findOwner();
  const folder = await mkdtemp(path.join(tmpdir(), 'toolyard-postgres-'));
  if (owner) await chown(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder, env: { LC_ALL: 'C' } };
  const initArgs = ['-D', folder, '-U', 'postgres', '--auth=trust', '--encoding=UTF8', '--no-sync'];
  await output(path.join(binaries, 'initdb'), initArgs, options);
  const port = await freePort();
  let postmaster: ChildProcess;

  function start(): Promise<void> {
    const args = ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-c', 'max_connections=200'];
    postmaster = spawn(path.join(binaries, 'postgres'), args, {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    return new Promise((resolve, reject) => {
      let recentLog = '';
      postmaster.stderr?.on('data', (chunk: Buffer) => {
        recentLog = recentLog.slice(-2000) + chunk.toString();
        if (recentLog.includes('ready to accept connections')) resolve();
      });
      postmaster
        .once('error', reject)
        .once('close', () => reject(new Error(`PostgreSQL did not start:\n${recentLog}`)));
    });
  }

  async function stop(): Promise<void> {
    if (postmaster.kill('SIGINT')) await once(postmaster, 'exit');
  }

  await start();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    get pid() {
      return Number(postmaster.pid);
    },
    start,
    stop,
    async remove() {
      await stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
