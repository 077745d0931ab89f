import { constants } from 'node:buffer';
import type { PGlite } from '@electric-sql/pglite';
import { pgDump } from '@electric-sql/pglite-tools/pg_dump';
import { endOfDump, partSeparator } from './dump-format.ts';

interface Table {
  name: string;
  columns: string[];
}

const tablesQuery = `
  select format('%I.%I', schemaname, tablename) as name, array_agg(quote_ident(attname) order by attnum) as columns
  from pg_tables join pg_attribute on attrelid = format('%I.%I', schemaname, tablename)::regclass
  where schemaname not in ('pg_catalog', 'information_schema') and attnum > 0 and not attisdropped and attgenerated = ''
  group by 1 order by 1`;

/**
 * pgDump writes everything but the rows. Given those, it deletes each line of a string that starts with `\restrict`,
 * and takes quadratic time over large values.
 */
export async function dump(pglite: PGlite): Promise<string> {
  const { rows: tables } = await pglite.query<Table>(tablesQuery);
  const parts = [await dumpDefinitions(pglite, ['--section=pre-data'])];
  let length = 0;
  for (const table of tables) {
    for await (const insert of dumpRows(pglite, table)) {
      length += insert.length + partSeparator.length;
      if (length > constants.MAX_STRING_LENGTH) {
        throw new Error(`The dump would pass the limit of ${constants.MAX_STRING_LENGTH} characters.`);
      }
      parts.push(insert);
    }
  }
  const withoutRows = tables.map(({ name }) => `--exclude-table-data=${name}`);
  parts.push(await dumpDefinitions(pglite, ['--section=data', '--section=post-data', ...withoutRows]));
  return `${parts.join(partSeparator)}${endOfDump}\n`;
}

async function dumpDefinitions(pglite: PGlite, args: string[]): Promise<string> {
  const file = await pgDump({ pg: pglite, args: ['--no-owner', '--no-privileges', ...args] });
  // pgDump leaves its transaction open, and ending that leaves an empty search path, which its next run trips over.
  await pglite.exec('rollback; reset search_path');
  // PostgreSQL 15 and 16 do not know this setting.
  return (await file.text()).replace('SET transaction_timeout = 0;\n', '');
}

async function* dumpRows(pglite: PGlite, { name, columns }: Table): AsyncGenerator<string> {
  const tuple = `format('(${columns.map(() => '%L').join()})', ${columns.join()})`;
  await pglite.exec(`begin; declare tuples cursor for select ${tuple} as tuple from only ${name}`);
  for (;;) {
    const { rows } = await pglite.query<{ tuple: string }>('fetch 100 from tuples');
    if (rows.length === 0) break;
    const values = rows.map((row) => row.tuple).join(',\n');
    yield `INSERT INTO ${name} (${columns.join(', ')}) OVERRIDING SYSTEM VALUE VALUES\n${values};`;
  }
  await pglite.exec('commit');
}
