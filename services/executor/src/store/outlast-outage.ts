import { setTimeout as sleep } from 'node:timers/promises';
import { isDatabaseUnavailable } from '@toolyard/postgres';
import { hasCode } from '@toolyard/service-error';

const pauseMs = 250;

/** Repeats a write until the database takes it or the executor closes. A try that failed may have committed. */
export async function outlastOutage<Result>(
  closed: AbortSignal,
  write: (again: boolean) => Promise<Result>,
): Promise<Result> {
  for (let again = false; ; again = true) {
    try {
      return await write(again);
    } catch (error) {
      if (closed.aborted || !(isDatabaseUnavailable(error) || hasCode(error, 'overloaded'))) throw error;
    }
    await sleep(pauseMs);
  }
}
