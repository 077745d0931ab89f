// What may be sent again, and what a call that got no answer becomes.
import type { RetryPolicy } from '@toolyard/contracts';
import type { CallAnswer, CallFailure } from '@toolyard/mcp-client';

export interface Failure extends Pick<CallFailure, 'kind' | 'detail'> {
  code: string;
  retryAfterMs?: number | undefined;
}

const firstPauseMs = 50;
const longestPauseMs = 5000;

const outputRefused: Failure = {
  kind: 'in_doubt',
  code: 'tool_output_refused',
  detail: "The tool ran, and then its server found that the result breaks the tool's output schema.",
};

export function refusal({ code, detail }: Pick<Failure, 'code' | 'detail'>): Failure {
  return { kind: 'refused', code, detail };
}

/** An error result that is the server's and not the tool's cannot show that a write had no effect. */
export function failureBehind(
  answer: Partial<Pick<CallAnswer, 'staleCatalog' | 'outputRefused'>>,
  policy: RetryPolicy,
  doubt: Failure | undefined,
): Failure | undefined {
  if (answer.outputRefused && policy !== 'read-only') return outputRefused;
  return answer.staleCatalog && doubt ? refusal(doubt) : undefined;
}

export function mayRetry(policy: RetryPolicy, { kind, code }: Failure): boolean {
  if (kind === 'not_run') return true;
  const wouldRecur = code === 'result_too_large' || code === outputRefused.code;
  return kind === 'in_doubt' && policy !== 'never' && !wouldRecur;
}

/** `inDoubt` is whether any attempt may have run: a later refusal says nothing about an earlier attempt. */
export function statusWithoutAnswer(policy: RetryPolicy, inDoubt: boolean): 'failed' | 'unknown' {
  return inDoubt && policy !== 'read-only' ? 'unknown' : 'failed';
}

/** Jittered, so that calls which failed together do not return together. */
export function pauseAfter(tries: number, { retryAfterMs = 0 }: Failure): number {
  return retryAfterMs + Math.min(firstPauseMs * 4 ** (tries - 1), longestPauseMs) * (0.5 + Math.random());
}
