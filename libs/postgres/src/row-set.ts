import type { Knex } from 'knex';
import pg from 'pg';
import { batchAlias } from './embedded/protocol.ts';

interface Encoding<Value> {
  oid: number;
  length(value: Value): number;
  write(value: Value, target: Buffer, offset: number): void;
}

const { UUID, TEXT, INT4, INT8, BOOL, TIMESTAMPTZ, BYTEA } = pg.types.builtins;
const postgresEpochMs = Date.UTC(2000, 0);

const encodings = {
  uuid: { oid: UUID, length: () => 16, write: writeUuid },
  text: {
    oid: TEXT,
    length: (text: string) => Buffer.byteLength(text),
    write: (text: string, to, at) => to.write(text, at),
  },
  integer: { oid: INT4, length: () => 4, write: (value: number, to, at) => to.writeInt32BE(value, at) },
  bigint: {
    oid: INT8,
    length: () => 8,
    write: (value: number, to, at) => to.writeBigInt64BE(BigInt(value), at),
  },
  boolean: {
    oid: BOOL,
    length: () => 1,
    write: (value: boolean, to, at) => to.writeUInt8(Number(value), at),
  },
  timestamptz: {
    oid: TIMESTAMPTZ,
    length: () => 8,
    write: (time: Date, to, at) => to.writeBigInt64BE(BigInt(time.getTime() - postgresEpochMs) * 1000n, at),
  },
  bytea: {
    oid: BYTEA,
    length: (bytes: Uint8Array) => bytes.length,
    write: (bytes: Uint8Array, to, at) => to.set(bytes, at),
  },
} satisfies Record<string, Encoding<never>>;

type ColumnType = keyof typeof encodings;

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
  const columns = names.map((name) =>
    encodeArray(
      encodings[types[name]!],
      rows.map((row) => row[name]),
    ),
  );
  // The subqueries hide the batch's size from the planner, so that one plan serves every size.
  return db.raw(
    `unnest(${names.map((name) => `(select ?::${types[name]}[])`).join()})${batchAlias}"${names.join('","')}")`,
    columns,
  );
}

function writeUuid(id: string, target: Buffer, offset: number): void {
  if (id.length !== 36 || target.write(id.replaceAll('-', ''), offset, 16, 'hex') !== 16)
    throw new TypeError('A uuid column was given something else');
}

// PostgreSQL's binary array format, which neither side has to escape or parse.
function encodeArray(encoding: Encoding<unknown>, values: unknown[]): Buffer {
  // Dimensions, flags, element type, length and lower bound.
  const header = [1, 0, encoding.oid, values.length, 1];
  const lengths = values.map((value) => (value == null ? -1 : encoding.length(value)));
  const array = Buffer.allocUnsafe(
    lengths.reduce((sum, length) => sum + 4 + Math.max(length, 0), header.length * 4),
  );
  let offset = 0;
  for (const word of header) offset = array.writeInt32BE(word, offset);
  for (const [index, length] of lengths.entries()) {
    offset = array.writeInt32BE(length, offset);
    if (length <= 0) continue;
    encoding.write(values[index], array, offset);
    offset += length;
  }
  return array;
}
