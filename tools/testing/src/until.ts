import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `check` answers with something truthy, and returns that. */
export async function until<Value>(
  check: () => Value | Promise<Value>,
  timeoutMs = 15_000,
): Promise<Exclude<Value, false | null | undefined>> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const value = await check();
    if (value) return value as Exclude<Value, false | null | undefined>;
  }
  throw new Error(`Still not true after ${timeoutMs} ms: ${String(check)}`);
}
