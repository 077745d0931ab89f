import { createContext, Script } from 'node:vm';
import { compile, type Validator } from './compile.ts';
import type { BadSchema } from './verdict.ts';

const compileTimeoutMs = 5000;

let context: { work?: () => unknown } | undefined;
const script = new Script('work()');

/**
 * Gives `undefined` if `work` runs out of time. A busy machine can let the time pass without running it, so it starts
 * again with twice as long until the process has had a processor for at least half of `timeoutMs`.
 */
export function withDeadline<T extends object>(timeoutMs: number, work: () => T): T | undefined {
  for (let wallMs = timeoutMs; ; wallMs *= 2) {
    const before = process.cpuUsage();
    const result = interruptAfter(wallMs, work);
    if (result) return result;
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 >= timeoutMs / 2) return undefined;
  }
}

/** Only a script's timeout can interrupt a regular expression and leave the thread alive. */
function interruptAfter<T>(timeoutMs: number, work: () => T): T | undefined {
  context ??= createContext({});
  context.work = work;
  try {
    return script.runInContext(context, { timeout: timeoutMs }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    context.work = undefined;
  }
}

export function compileWithDeadline(schemaJson: string): Validator | BadSchema {
  // A deadline starts a thread, which costs more than compiling a short schema with no references.
  if (schemaJson.length <= 4096 && !/ref"/i.test(schemaJson)) return compile(schemaJson);
  const detail = `The schema takes more than ${compileTimeoutMs} ms to compile.`;
  return withDeadline(compileTimeoutMs, () => compile(schemaJson)) ?? { kind: 'bad_schema', detail };
}

/** Why a schema is unusable, if it is. Can block for seconds, so it is for worker threads only. */
export function findSchemaFaultSync(schemaJson: string): string | undefined {
  const compiled = compileWithDeadline(schemaJson);
  return typeof compiled === 'function' ? undefined : compiled.detail;
}
