import { createHash } from 'node:crypto';

/** Names content: equal only for the same parts in the same order. */
export function digestOf(...parts: string[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex');
}
