import type { Knex } from 'knex';
import pg from 'pg';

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
  const columns = names.map((name) => {
    const values = rows.map((row) => row[name] ?? null);
    return types[name] === 'text' ? encodeTextArray(values as (string | null)[]) : values;
  });
  return db.raw(
    `unnest(${names.map((name) => `?::${types[name]}[]`).join()}) as batch("${names.join('","')}")`,
    columns as Knex.RawBinding[],
  );
}

// PostgreSQL's binary array format, which needs no escaping. For rows that hold 20 KB of JSON it takes a third of
// the CPU of an array literal or of one JSON parameter; for small rows the three are level.
function encodeTextArray(values: (string | null)[]): Buffer {
  // Dimensions, flags, element type, length and lower bound.
  const header = [1, 0, pg.types.builtins.TEXT, values.length, 1];
  const bytes = values.reduce((sum, value) => sum + 4 + Buffer.byteLength(value ?? ''), header.length * 4);
  const array = Buffer.allocUnsafe(bytes);
  let offset = 0;
  for (const word of header) offset = array.writeInt32BE(word, offset);
  for (const value of values) {
    const length = value ? array.write(value, offset + 4) : 0;
    offset = array.writeInt32BE(value === null ? -1 : length, offset) + length;
  }
  return array;
}
