import { Socket } from 'node:net';
import type { Knex } from 'knex';
import type pg from 'pg';

const statementTimeoutMs = 15_000;
const silenceTimeoutMs = statementTimeoutMs + 5000;

let longTransactions = 0;

export function serverConnection(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    fallback_application_name: 'toolyard',
    connectionTimeoutMillis: 3000,
    statement_timeout: statementTimeoutMs,
    // A stalled process must not keep its row locks for longer than its leases.
    idle_in_transaction_session_timeout: 10_000,
    stream: createSocket,
  };
}

// A server that has vanished enforces no timeout. pg's own `query_timeout` would return the stuck connection to the pool.
function createSocket(): Socket {
  const socket = new Socket().setTimeout(silenceTimeoutMs);
  return socket.on('timeout', () => {
    if (longTransactions === 0)
      socket.destroy(new Error(`The database was silent for ${silenceTimeoutMs} ms.`));
  });
}

/** A transaction whose statements may take as long as they need: a migration or a restore. */
export async function longTransaction(
  db: Knex,
  work: (trx: Knex.Transaction) => Promise<void>,
): Promise<void> {
  longTransactions++;
  try {
    await db.transaction(async (trx) => {
      await trx.raw('set local statement_timeout = 0');
      await work(trx);
    });
  } finally {
    longTransactions--;
  }
}
