import { inspect } from 'node:util';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  assertMigrated,
  Batcher,
  isDatabaseUnavailable,
  isId,
  migrate,
  newId,
  readPage,
  rowSet,
  type Migration,
} from '../src/index.ts';
import { awkwardStrings, failureOf, useDatabase } from './fixtures.ts';

const db = await useDatabase();

describe('ids', () => {
  it('are valid and strictly increasing', () => {
    const ids = Array.from({ length: 10_000 }, newId);
    expect(ids.every(isId)).toBe(true);
    expect([...new Set(ids)].sort()).toEqual(ids);
  });

  it.each(['', 'abc', `${newId()}\n`, newId().replace('-', '\0')])(
    'do not include malformed text %#',
    (text) => {
      expect(isId(text)).toBe(false);
    },
  );
});

describe('a query', () => {
  it('returns a bigint as a number', async () => {
    expect((await db.raw('select 9007199254740991::bigint as n')).rows).toEqual([
      { n: Number.MAX_SAFE_INTEGER },
    ]);
  });

  it('fails without showing its values, and not as an outage', async () => {
    await db.raw('create table tokens (token text primary key, owner uuid not null)');
    const row = { token: 'hunter2', owner: newId() };
    await db('tokens').insert(row);
    const errors = [
      await failureOf(db('tokens').insert(row)),
      await failureOf(db('tokens').insert({ ...row, owner: null })),
      await failureOf(db('tokens').where({ owner: 'hunter2' })),
      await failureOf(db.transaction((trx) => trx('tokens').where({ owner: 'a - "hunter2"' }))),
      await failureOf(db.raw('select ?::json', ['{"token": hunter2}'])),
    ];
    expect(errors.map((error) => error.code)).toEqual(['23505', '23502', '22P02', '22P02', '22P02']);
    expect(inspect(errors, { showHidden: true })).not.toContain('hunter2');
    expect(errors.some(isDatabaseUnavailable)).toBe(false);
  });

  it("does not take another socket's failure for an outage", () => {
    expect(isDatabaseUnavailable(Object.assign(new Error('reset'), { code: 'ECONNRESET' }))).toBe(false);
  });
});

describe('migrations', () => {
  const creating = (schema: string, table: string): Migration => ({
    name: table,
    up: (trx) => trx.schema.withSchema(schema).createTable(table, (columns) => columns.text('note')),
    down: (trx) => trx.schema.withSchema(schema).dropTable(table),
  });

  it('apply once, in order, and refuse a database that is behind or ahead', async () => {
    const both = [creating('shop', 'products'), creating('shop', 'carts')];
    await expect(assertMigrated(db, 'shop', both)).rejects.toThrow('toolyard migrate');
    await migrate(db, 'shop', both.slice(0, 1));
    await expect(assertMigrated(db, 'shop', both)).rejects.toThrow('missing: carts');
    await migrate(db, 'shop', both);
    await migrate(db, 'shop', both);
    await assertMigrated(db, 'shop', both);
    expect(await db('shop.carts')).toEqual([]);
    await expect(assertMigrated(db, 'shop', both.slice(0, 1))).rejects.toThrow('newer than this program');
    await expect(migrate(db, 'shop', both.slice(0, 1))).rejects.toThrow('newer than this program');
  });

  it('leave nothing behind when one fails', async () => {
    const first = creating('depot', 'crates');
    await expect(migrate(db, 'depot', [first, { ...first, name: 'again' }])).rejects.toThrow(
      'already exists',
    );
    expect(await db('pg_namespace').where({ nspname: 'depot' })).toEqual([]);
  });
});

describe('a row set', () => {
  it('carries every type, and nulls', async () => {
    const types = {
      id: 'uuid',
      t: 'text',
      n: 'integer',
      big: 'bigint',
      ok: 'boolean',
      at: 'timestamptz',
      raw: 'bytea',
    } as const;
    const full = {
      id: newId(),
      t: 'x',
      n: -1,
      big: 2 ** 50,
      ok: false,
      at: new Date(),
      raw: Buffer.from([0, 92, 255]),
    };
    const nulls = Object.fromEntries(Object.keys(types).map((name) => [name, null]));
    const rows: Partial<typeof full>[] = [full, {}];
    expect((await db.raw('select * from ?', [rowSet(db, types, rows)])).rows).toEqual([full, nulls]);
  });

  it('carries any text', async () => {
    const text = fc.oneof(fc.constantFrom(null, ...awkwardStrings), fc.string({ unit: 'grapheme' }));
    const survives = fc.asyncProperty(
      fc.array(fc.record({ body: text }, { noNullPrototype: true })),
      async (rows) => {
        expect((await db.raw('select * from ?', [rowSet(db, { body: 'text' }, rows)])).rows).toEqual(rows);
      },
    );
    await fc.assert(survives, { seed: 1 });
  });

  it('serves every connection, after a first use that failed and one that was rolled back', async () => {
    const insert = (to, id: number) =>
      to.raw('insert into late select * from ?', [rowSet(db, { id: 'integer' }, [{ id }])]);
    await expect(insert(db, 0)).rejects.toThrow('does not exist');
    await db.raw('create table late (id integer primary key)');
    await expect(db.transaction((trx) => insert(trx, 0).then(() => insert(trx, 0)))).rejects.toThrow(
      'duplicate',
    );
    await Promise.all(Array.from({ length: 20 }, (_, id) => insert(db, id)));
    expect(await db('late').count()).toEqual([{ count: 20 }]);
  });

  it('fails no neighbour of a bad row in a group commit', async () => {
    await db.raw('create table notes (body text primary key)');
    const notes = new Batcher<{ body: string }>({
      write: (batch) =>
        db.raw('insert into notes select * from ?', [rowSet(db, { body: 'text' }, batch)]).then(() => {}),
    });
    const outcomes = await Promise.allSettled(['a', 'b\0', 'c', 'a', 'd'].map((body) => notes.add({ body })));
    expect(outcomes.map(({ status }) => status === 'fulfilled')).toEqual([true, false, true, false, true]);
    expect(await db('notes').orderBy('body').pluck('body')).toEqual(['a', 'c', 'd']);
  });
});

describe('paging', async () => {
  await db.raw(`create table orders as
    select n as id, n % 2 as shop, timestamptz '2026-01-01' + n / 7 * interval '1 microsecond' as at from generate_series(1, 120) n`);
  const ofShop = (shop: number) => db('orders').where({ shop });

  it.each(['asc', 'desc'] as const)(
    'visits each row once, %s, through ties and microseconds',
    async (direction) => {
      const seen = [];
      let cursor: string | undefined;
      do {
        const page = await readPage(ofShop(0), { by: ['at', 'id'], direction }, { limit: 4, cursor });
        expect(page.data).toHaveLength(4);
        seen.push(...page.data);
        cursor = page.next_cursor;
      } while (cursor);
      expect(seen).toEqual(await ofShop(0).orderBy('id', direction));
    },
  );

  it('gives 50 rows by default, with only the columns asked for', async () => {
    const { data } = await readPage(db('orders as o').select('o.shop'), { by: 'o.id' }, {});
    expect(data).toHaveLength(50);
    expect(data[0]).toEqual({ shop: 1 });
  });

  it('continues a query whose filter is an OR', async () => {
    const query = db('orders').where({ id: 1 }).orWhere({ id: 2 });
    const { next_cursor: cursor } = await readPage(query, { by: 'id' }, { limit: 1 });
    expect(await readPage(query, { by: 'id' }, { cursor })).toMatchObject({ data: [{ id: 2 }] });
  });

  it.each([-1, 1.5])('refuses a limit of %d', async (limit) => {
    const refusal = { status: 422, message: expect.stringContaining('whole number') };
    await expect(readPage(ofShop(0), { by: 'id' }, { limit })).rejects.toMatchObject(refusal);
  });

  it('refuses a cursor from other filters or another order, or one that was made up', async () => {
    const { next_cursor: cursor } = await readPage(ofShop(0), { by: 'id' }, {});
    const refusal = { status: 422, code: 'invalid_cursor' };
    await expect(readPage(ofShop(1), { by: 'id' }, { cursor })).rejects.toMatchObject(refusal);
    await expect(readPage(ofShop(0), { by: 'id', direction: 'desc' }, { cursor })).rejects.toMatchObject(
      refusal,
    );
    const isRefused = fc.asyncProperty(fc.string({ minLength: 1 }), async (text) => {
      await expect(readPage(ofShop(0), { by: 'id' }, { cursor: `v1.${text}` })).rejects.toMatchObject(
        refusal,
      );
    });
    await fc.assert(isRefused, { seed: 1 });
  });
});
