import type { PGlite } from '@electric-sql/pglite';
import { pgDump } from '@electric-sql/pglite-tools/pg_dump';

export async function dump(pglite: PGlite): Promise<string> {
  const file = await pgDump({ pg: pglite, args: ['--no-owner', '--no-privileges'] });
  return (await file.text()).replace('SET transaction_timeout = 0;\n', '');
}
