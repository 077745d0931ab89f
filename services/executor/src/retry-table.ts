// What may be sent again, and what a call that got no answer becomes.
import type { RetryPolicy } from '@toolyard/contracts';
import type { CallFailure } from '@toolyard/mcp-client';

export interface Failure extends Pick<CallFailure, 'kind' | 'detail'> {
  code: string;
  retryAfterMs?: number | undefined;
}

const firstPauseMs = 50;
const longestPauseMs = 5000;

export function mayRetry(policy: RetryPolicy, { kind, code }: Failure): boolean {
  if (kind === 'not_run') return true;
  // The same call would bring the same oversized answer.
  return kind === 'in_doubt' && policy !== 'never' && code !== 'result_too_large';
}

/** `inDoubt` is whether any attempt may have run: a later refusal says nothing about an earlier attempt. */
export function statusWithoutAnswer(policy: RetryPolicy, inDoubt: boolean): 'failed' | 'unknown' {
  return inDoubt && policy !== 'read-only' ? 'unknown' : 'failed';
}

/** Jittered, so that calls which failed together do not return together. */
export function pauseAfter(tries: number, { retryAfterMs = 0 }: Failure): number {
  return retryAfterMs + Math.min(firstPauseMs * 4 ** (tries - 1), longestPauseMs) * (0.5 + Math.random());
}
