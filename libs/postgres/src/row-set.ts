import type { Knex } from 'knex';

type ColumnType = 'uuid' | 'text' | 'integer' | 'bigint' | 'boolean' | 'timestamptz' | 'bytea';

/** The fields of `Row` to send, each with its SQL type. */
export type ColumnTypes<Row> = { [Name in keyof Row]?: ColumnType };

/**
 * Many rows as a table named `batch`, with its columns in the order of `types`. `undefined` is sent as null.
 *
 *     db.raw('insert into shop.notes (id, body) select * from ?', [rowSet(db, { id: 'uuid', body: 'text' }, notes)])
 */
export function rowSet<Row extends object>(
  db: Knex,
  types: ColumnTypes<NoInfer<Row>>,
  rows: readonly Row[],
): Knex.Raw {
  const names = Object.keys(types) as (keyof Row & string)[];
  return db.raw(
    `unnest(${names.map((name) => `?::${types[name]}[]`).join()}) as batch("${names.join('","')}")`,
    names.map((name) => rows.map((row) => row[name] ?? null)) as Knex.RawBinding[],
  );
}
