import type { Knex } from 'knex';
import pg from 'pg';

// Connection, resource, operator (shutdown, timeout) and I/O classes; a demoted primary; an idle transaction ended.
const outageStates = /^(?:08|53|57|58|25006|25P03)/;

// ECONNRESET alone does not say whose socket broke, so failures are noted where they arise.
const connectionFailures = new WeakSet<Error>();

/** True when the database could not answer, so the same query may work later. A write may still have committed. */
export function isDatabaseUnavailable(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return (
    connectionFailures.has(error) ||
    error.name === 'KnexTimeoutError' ||
    (error instanceof pg.DatabaseError && outageStates.test(error.code ?? ''))
  );
}

/** True when PostgreSQL refused a value, such as a malformed date or a NUL in text. */
export function isDataException(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.code?.startsWith('22') === true;
}

/** Sees each of `db`'s errors before its caller does, to note outages and to take stored values out. */
export function watchErrors(db: Knex): void {
  db.client.pool.on('createFail', (_eventId: number, error: Error) => connectionFailures.add(error));
  db.on('query-error', (error: Error) => {
    if (error instanceof pg.DatabaseError) removeValues(error);
    // A TypeError or RangeError is a value that the driver could not encode.
    else if (!(error instanceof TypeError || error instanceof RangeError)) connectionFailures.add(error);
  });
}

// PostgreSQL quotes whole rows and parameters in these fields, and errors end up in logs.
function removeValues(error: pg.DatabaseError): void {
  error.detail = undefined;
  error.where = undefined;
  if (!isDataException(error)) return;
  const statement = error.message.slice(0, error.message.indexOf(' - ') + 1);
  error.message = statement + error.message.slice(statement.length).replace(/".*"/s, '"…"');
  error.stack = `${error.name}: ${error.message}`;
}
