import type { PGlite } from '@electric-sql/pglite';

const checkpointWalBytes = 16 * 2 ** 20;

/** Does the work of the autovacuum and checkpointer processes, which PGlite lacks. */
export async function maintain(pglite: PGlite): Promise<void> {
  const { rows } = await pglite.query(
    `select from pg_control_checkpoint() where pg_current_wal_insert_lsn() - redo_lsn > ${checkpointWalBytes}`,
  );
  if (rows.length === 0) return;
  await pglite.exec('vacuum (analyze)');
  await pglite.exec('checkpoint');
}
