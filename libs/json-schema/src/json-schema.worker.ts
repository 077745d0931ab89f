import type { Json } from '@toolyard/json';
import { answerJobs } from './worker-queue.ts';
import type { ValueSize } from './cost.ts';
import { compileWithDeadline, withDeadline } from './deadline.ts';
import { createSchemaCache } from './schema-cache.ts';
import type { Verdict } from './verdict.ts';

export interface ValidationJob {
  schemaJson: string;
  value: Json;
  size: ValueSize;
}

const validators = createSchemaCache(compileWithDeadline);

/** V8 compiles a longer schema's code for longer when it first runs, and honest work grows with the value. */
function timeoutMsFor(schemaJson: string, { nodes }: ValueSize): number {
  return 250 + (schemaJson.length >> 9) + Math.min(nodes >> 5, 750);
}

answerJobs(({ schemaJson, value, size }: ValidationJob): Verdict => {
  const validator = validators.memo(schemaJson);
  if (typeof validator !== 'function') return validator;
  const verdict = withDeadline(timeoutMsFor(schemaJson, size), () => validator(value, size.hasBigints));
  return verdict ?? { kind: 'timed_out' };
});
