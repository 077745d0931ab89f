import { createContext, Script } from 'node:vm';
import { compile, type Validator } from './compile.ts';
import type { BadSchema } from './verdict.ts';

const compileTimeoutMs = 5000;

let context: { work?: () => unknown } | undefined;
const script = new Script('work()');

/** Only a script's timeout can interrupt a regular expression and leave the thread alive. */
export function withDeadline<T>(timeoutMs: number, work: () => T): T | undefined {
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

/** Why a schema is unusable, if it is. Blocks for up to 5 s, so it is for worker threads only. */
export function findSchemaFaultSync(schemaJson: string): string | undefined {
  const compiled = compileWithDeadline(schemaJson);
  return typeof compiled === 'function' ? undefined : compiled.detail;
}
