import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { createEmbeddedDatabase } from '@toolyard/testing/database';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Backend } from '../src/embedded/backend.ts';
import { lockFolder } from '../src/embedded/folder-lock.ts';
import { openPglite } from '../src/embedded/pglite.ts';
import { queryMessage } from '../src/embedded/protocol.ts';
import { isDatabaseUnavailable, openDatabase } from '../src/index.ts';
import { failureOf, log, useDatabase } from './fixtures.ts';

const db = await useDatabase(createEmbeddedDatabase);

async function newFolder() {
  const created = await createEmbeddedDatabase();
  onTestFinished(() => created.remove());
  return created.location.directory;
}

describe('the bridge', () => {
  it('gives each of many connections its own rows, and keeps exactly what was committed', async () => {
    await db.raw('create table ledger (id integer primary key)');
    const committed: number[] = [];
    const crossed: number[] = [];
    const operations = [
      async (id: number) => {
        const [row] = await db('ledger').insert({ id }).returning('id');
        committed.push(id);
        return row.id;
      },
      async (id: number) => {
        const row = await db.transaction(async (trx) => {
          await trx('ledger').insert({ id });
          return trx('ledger').where({ id }).first();
        });
        committed.push(id);
        return row.id;
      },
      (id: number) =>
        failureOf(
          db.transaction((trx) =>
            trx('ledger')
              .insert({ id })
              .then(() => Promise.reject(id)),
          ),
        ),
      async (id: number) => (await failureOf(db.raw('select ?::integer / 0', [id]))).code === '22012' && id,
      async (id: number) => (await db.raw(`select ${id} as id`)).rows[0].id,
    ];
    await Promise.all(
      Array.from({ length: 24 }, async (_, client) => {
        for (let step = 0; step < 100; step++) {
          const id = client * 100 + step + 1;
          if ((await operations[(client + step) % operations.length]!(id)) !== id) crossed.push(id);
        }
      }),
    );
    expect(crossed).toEqual([]);
    expect(committed).toHaveLength(960);
    expect(await db('ledger').orderBy('id').pluck('id')).toEqual(committed.sort((a, b) => a - b));
  });

  it('rolls back when a connection ends inside a transaction', async () => {
    await db.raw('create table abandoned (id integer)');
    const connection = await db.client.acquireConnection();
    await connection.query('begin; insert into abandoned values (1)');
    await connection.end();
    await db.client.releaseConnection(connection);
    expect(await db('abandoned')).toEqual([]);
  });

  it('rolls back a transaction that is left idle, and never commits the rest of it', async () => {
    await db.raw('create table stalled (id integer)');
    const error = await failureOf(
      db.transaction(async (trx) => {
        await trx('stalled').insert({ id: 1 });
        await db('stalled').insert({ id: 2 });
        await trx('stalled').insert({ id: 3 });
      }),
    );
    expect(isDatabaseUnavailable(error)).toBe(true);
    expect(await db('stalled').pluck('id')).toEqual([2]);
  });

  it('refuses deeply nested JSON with an ordinary error', async () => {
    const error = await failureOf(db.raw('select ?::jsonb', ['['.repeat(200_000)]));
    expect(error.code).toBe('22P02');
  });

  it('treats a stack overflow as a crash, and serves again', async () => {
    const error = await failureOf(db.raw('select ?::jsonb', ['['.repeat(2 ** 22)]));
    expect(isDatabaseUnavailable(error)).toBe(true);
    expect((await db.raw('select 1 as one')).rows).toEqual([{ one: 1 }]);
  });

  it('fails its connections when PostgreSQL crashes, and reopens with its data', async () => {
    const directory = await newFolder();
    const crashing = await openDatabase({ directory }, log);
    onTestFinished(() => crashing.close());
    await crashing.db.raw('create table survivors as select 1 as id');
    // A checkpoint that cannot be recorded is a panic, here with more of the request still to be read.
    const control = path.join(directory, 'global/pg_control');
    fs.renameSync(control, `${control}.away`);
    const error = await failureOf(crashing.db.raw('checkpoint').options({ queryMode: 'extended' }));
    fs.renameSync(`${control}.away`, control);
    expect(isDatabaseUnavailable(error)).toBe(true);
    await vi.waitFor(async () => expect(await crashing.db('survivors')).toEqual([{ id: 1 }]), 30_000);
  });

  it('vacuums and checkpoints by itself', async () => {
    const lastCheckpoint = async () =>
      (await db.raw('select redo_lsn from pg_control_checkpoint()')).rows[0].redo_lsn;
    const before = await lastCheckpoint();
    await db.raw('create table churn (body text)');
    await db.raw(
      `insert into churn select repeat('x', 1000) from generate_series(1, 20000); delete from churn; select pg_stat_force_next_flush()`,
    );
    await expect.poll(lastCheckpoint, { timeout: 10_000 }).not.toBe(before);
    expect((await db.raw(`select pg_relation_size('churn') as bytes`)).rows).toEqual([{ bytes: 0 }]);
  });
});

describe('durability', () => {
  it('syncs each commit, and acknowledges none whose sync failed', async () => {
    const pglite = await openPglite(await newFolder());
    await pglite.exec('create table receipts (id integer)');
    const fsync = vi.spyOn(fs, 'fsyncSync');
    onTestFinished(() => fsync.mockRestore());
    let caller: { resolve(syncs: number): void; reject(error: unknown): void };
    const backend = new Backend(
      pglite,
      () => caller.resolve(fsync.mock.calls.length),
      (error) => caller.reject(error),
    );
    const commit = () =>
      new Promise((resolve, reject) => {
        caller = { resolve, reject };
        backend.receive({
          connection: 1,
          bytes: new Uint8Array(queryMessage('insert into receipts values (1)')),
        });
      });

    for (let round = 0; round < 5; round++) {
      fsync.mockClear();
      expect(await commit()).toBeGreaterThan(0);
    }
    fsync.mockImplementation(() => {
      throw Object.assign(new Error('The disk failed.'), { code: 'EIO' });
    });
    await expect(commit()).rejects.toThrow('PostgreSQL failed');
  });

  it('refuses a second process, and after SIGKILL reopens at once with every acknowledged commit', async () => {
    const directory = await newFolder();
    const writer = spawn(process.execPath, [
      '--import',
      'tsx',
      path.join(import.meta.dirname, 'writer.ts'),
      directory,
    ]);
    onTestFinished(() => void writer.kill('SIGKILL'));
    const acknowledged: number[] = [];
    createInterface(writer.stdout).on('line', (line) => acknowledged.push(Number(line)));
    await expect.poll(() => acknowledged.length, { timeout: 30_000 }).toBeGreaterThan(300);

    await expect(openDatabase({ directory }, log)).rejects.toThrow(
      `${directory} is already in use by another`,
    );
    writer.kill('SIGKILL');
    await once(writer, 'close');

    const reopened = await openDatabase({ directory }, log);
    const stored = new Set(await reopened.db('receipts').pluck('id'));
    await reopened.close();
    expect(acknowledged.filter((id) => !stored.has(id))).toEqual([]);
  });
});

describe('the folder', () => {
  it('has at most one holder among racing openers, however long its path', async () => {
    const directory = path.join(await newFolder(), 'x'.repeat(150));
    const attempts = await Promise.allSettled([1, 2, 3, 4].map(() => lockFolder(directory)));
    const winners = attempts.filter((attempt) => attempt.status === 'fulfilled');
    expect(winners.length).toBeLessThanOrEqual(1);
    await winners[0]?.value();

    const unlock = await lockFolder(directory);
    await expect(lockFolder(directory)).rejects.toThrow('already in use');
    await unlock();
  });

  it('is refused, with the reason, when it is of another version, damaged or no database', async () => {
    const directory = await newFolder();
    fs.rmSync(path.join(directory, 'global/pg_filenode.map'));
    await expect(openDatabase({ directory }, log)).rejects.toThrow(/did not open: .*pg_filenode.map/);
    fs.writeFileSync(path.join(directory, 'PG_VERSION'), '17\n');
    await expect(openDatabase({ directory }, log)).rejects.toThrow('written by PostgreSQL 17');
    fs.rmSync(path.join(directory, 'PG_VERSION'));
    await expect(openDatabase({ directory }, log)).rejects.toThrow('is not a database folder');
  });

  it('is made afresh when an earlier initialisation was cut short', async () => {
    const directory = `${await newFolder()} fresh`;
    fs.mkdirSync(`${directory}.new`);
    fs.writeFileSync(`${directory}.new/PG_VERSION`, '19\n');
    const fresh = await openDatabase({ directory }, log);
    expect((await fresh.db.raw('select 1 as one')).rows).toEqual([{ one: 1 }]);
    await fresh.close();
    expect(fs.existsSync(`${directory}.new`)).toBe(false);
  });
});
