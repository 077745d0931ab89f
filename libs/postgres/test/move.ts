import { createEmbeddedDatabase } from '@toolyard/testing/database';
import type { Knex } from 'knex';
import { expect, onTestFinished } from 'vitest';
import {
  assertMigrated,
  dumpEmbedded,
  migrate,
  openDatabase,
  restoreDump,
  type Migration,
} from '../src/index.ts';
import { awkwardStrings, log } from './fixtures.ts';

const migrations: Migration[] = [
  {
    name: 'shop',
    up: (db) =>
      db.raw(`
        create table shop.orders (
          id bigint generated always as identity primary key, note text, size integer generated always as (length(note)) stored,
          secret bytea, tags text[], at timestamptz not null default now());
        create table shop.lines (id serial primary key, "order" bigint not null references shop.orders);
        create index on shop.orders (at) where note is not null`),
    down: (db) => db.raw('drop table shop.lines, shop.orders'),
  },
];

const readAll = (db: Knex) =>
  db('shop.orders').select('*', db.raw('extract(epoch from at) as exact')).orderBy('id');

/** Fills an embedded database, dumps it, and checks a restore of it into `target`. */
export async function expectMoveInto(target: Knex) {
  const { location, ...created } = await createEmbeddedDatabase();
  onTestFinished(() => created.remove());
  const source = await openDatabase(location, log);
  await migrate(source.db, 'shop', migrations);
  const notes = [
    null,
    'x'.repeat(2 ** 20),
    ...awkwardStrings,
    ...Array.from({ length: 250 }, (_, n) => `${n}`),
  ];
  await source
    .db('shop.orders')
    .insert(notes.map((note) => ({ note, secret: Buffer.from([0, 39, 92]), tags: [note] })));
  await source.db('shop.lines').insert({ order: 1 });
  const orders = await readAll(source.db);
  await expect(dumpEmbedded(location.directory)).rejects.toThrow('already in use');
  await source.close();
  const sql = await dumpEmbedded(location.directory);

  await expect(restoreDump(target, sql.slice(0, sql.lastIndexOf('INSERT')))).rejects.toThrow('not a whole');
  await expect(restoreDump(target, sql.replace('FOREIGN KEY', 'DAMAGED'))).rejects.toThrow('syntax error');
  await expect(restoreDump(target, sql.replaceAll('\n', '\r\n'))).rejects.toThrow('line endings');
  await restoreDump(target, sql);

  expect((await target.raw('show search_path')).rows[0].search_path).toContain('public');
  await assertMigrated(target, 'shop', migrations);
  expect(await readAll(target)).toEqual(orders);
  expect(await target('shop.orders').insert({}, 'id')).toEqual([{ id: notes.length + 1 }]);
  expect(await target('shop.lines').insert({ order: 1 }, 'id')).toEqual([{ id: 2 }]);
  await expect(target('shop.lines').insert({ order: 9999 })).rejects.toThrow('foreign key');
  await expect(restoreDump(target, sql)).rejects.toThrow('needs an empty database');
}
