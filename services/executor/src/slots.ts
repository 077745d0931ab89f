// A run's place among the calls in flight to its tool's host. A built-in needs none.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Run } from './run.ts';

/** Refuses with 429 or 503. */
export async function takeSlot(run: Run, deadline: number, signal: AbortSignal | undefined): Promise<void> {
  const { server, owner } = run.route;
  await server?.admit(owner, deadline, signal);
  run.slot = server?.host;
}

export function releaseSlot(run: Run): void {
  run.slot?.queue.release(run.row.tenant_id);
  run.slot = undefined;
}

/** Lends the slot to other tenants for a long pause. False if there is none again by the deadline. */
export async function pauseWithoutSlot(
  run: Run,
  pauseMs: number,
  deadline: number,
  closed: AbortSignal,
): Promise<boolean> {
  releaseSlot(run);
  const ended = new AbortController();
  const end = () => ended.abort();
  const timer = setTimeout(end, deadline - performance.now());
  // AbortSignal.any would leave a trace of each call on the long-lived signal.
  for (const signal of [closed, run.signal]) signal?.addEventListener('abort', end);
  try {
    await sleep(pauseMs, undefined, { signal: ended.signal });
    await takeSlot(run, deadline, ended.signal);
    return true;
  } catch {
    return false;
  } finally {
    clearTimeout(timer);
    for (const signal of [closed, run.signal]) signal?.removeEventListener('abort', end);
  }
}
