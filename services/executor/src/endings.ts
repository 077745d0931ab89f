import { stringifyJson } from '@toolyard/json';
import { type Failure, statusWithoutAnswer } from './retry-table.ts';
import type { Answer } from './run.ts';
import type { Ending, InvocationRow } from './store/invocation-row.ts';

type Verdict = Omit<Ending, 'attempts' | 'duration_ms'>;

// The tool's own words stay in its result, which a plain read does not store and an end user may not see.
const toolError = { error_code: 'tool_error', error_detail: 'The tool reported an error.' };

export function answeredWith({ result, isError }: Pick<Answer, 'result' | 'isError'>): Verdict {
  const result_json = stringifyJson(result);
  return isError ? { status: 'failed', result_json, ...toolError } : { status: 'succeeded', result_json };
}

/** An `unknown` names the attempt that left it in doubt, not the last one. */
export function unanswered({ retry }: InvocationRow, last: Failure, doubt: Failure | undefined): Verdict {
  const status = statusWithoutAnswer(retry, doubt !== undefined);
  const { code, detail } = status === 'unknown' ? doubt! : last;
  return { status, error_code: code, error_detail: detail };
}
