import type { Json } from '@toolyard/json';
import { answerJobs } from './worker-queue.ts';
import { compileWithDeadline, withDeadline } from './deadline.ts';
import { createSchemaCache } from './schema-cache.ts';
import type { Verdict } from './verdict.ts';

export interface ValidationJob {
  schemaJson: string;
  value: Json;
  hasBigints: boolean;
}

const validationTimeoutMs = 250;
const validators = createSchemaCache(compileWithDeadline);

answerJobs(({ schemaJson, value, hasBigints }: ValidationJob): Verdict => {
  const validator = validators.memo(schemaJson);
  if (typeof validator !== 'function') return validator;
  // V8 compiles generated code when it first runs, which takes longer for a longer schema.
  const timeoutMs = validationTimeoutMs + (schemaJson.length >> 9);
  return withDeadline(timeoutMs, () => validator(value, hasBigints)) ?? { kind: 'timed_out' };
});
