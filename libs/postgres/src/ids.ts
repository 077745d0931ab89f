import { v7 } from 'uuid';

const uuidPattern = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** A UUIDv7. Ids sort by time, and strictly by order of creation within one process. */
export function newId(): string {
  return v7();
}

/** Sorts after every id that was made up to this time, and before every later one. */
export function lastIdAt(time: Date): string {
  return `${v7({ msecs: time.getTime() }).slice(0, 14)}ffff-ffff-ffffffffffff`;
}

/** Check a caller's id with this first: PostgreSQL answers a malformed one with an error, not with no rows. */
export function isId(text: string): boolean {
  return uuidPattern.test(text);
}
