import { randomInt } from 'node:crypto';
import getPort from 'get-port';

/** A free loopback port below the ephemeral range, where no outgoing connection can take it first. */
export function freePort(): Promise<number> {
  // At random, since other test processes are choosing too.
  return getPort({ host: '127.0.0.1', port: Array.from({ length: 20 }, () => randomInt(10_000, 32_000)) });
}
