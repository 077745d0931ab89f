import { once } from 'node:events';
import { parseJson } from '@toolyard/json';
import { addToOutbox } from '@toolyard/outbox';
import { isDatabaseUnavailable } from '@toolyard/postgres';
import { ServiceError } from '@toolyard/service-error';
import type { Host } from '@toolyard/service-host';
import type { ToolDefinition, ToolResult } from '@toolyard/tool-kit';
import type { Knex } from 'knex';
import { answeredWith } from './endings.ts';
import type { Attempt, Run } from './run.ts';
import { eventAbout, type InvocationRow, invocationsTable } from './store/invocation-row.ts';
import { storeOutcomes } from './store/receipts.ts';

class LeaseLost extends Error {}
class UserErased extends Error {}

/** Runs a built-in once, and says what came of it in the terms of a partner's tool. It never rejects. */
export async function attemptBuiltin(
  { db, log }: Host,
  tool: ToolDefinition,
  { row }: Run,
  timeoutMs: number,
): Promise<Attempt> {
  const startedAt = performance.now();
  const timeUp = new AbortController();
  const timer = setTimeout(() => timeUp.abort(), timeoutMs);
  const transactional = tool.retry === 'transactional';
  try {
    if (!transactional)
      return { kind: 'answered', isError: false, result: await execute(tool, row, db, timeUp.signal) };
    return await db.transaction(async (trx): Promise<Attempt> => {
      const answer = { result: await execute(tool, row, trx, timeUp.signal), isError: false };
      const duration_ms = Math.round(performance.now() - startedAt);
      const [stored] = await storeOutcomes(trx, [{ ...row, ...answeredWith(answer), duration_ms }]);
      if (!stored) throw new LeaseLost();
      // Storing the outcome locked the receipt, so an erasure that is not seen here will see what the tool made.
      if (await trx(invocationsTable).where({ id: row.id, arguments_json: null }).first('id'))
        throw new UserErased();
      row.duration_ms = duration_ms;
      return { kind: 'answered', ...answer, stored };
    });
  } catch (error) {
    // A transaction that did commit has ended the lease too, so calling it `not_run` can never be stored.
    const kind = transactional ? 'not_run' : 'in_doubt';
    if (timeUp.signal.aborted) {
      return {
        kind,
        code: 'tool_timeout',
        detail: `${tool.name} did not end within the limit of ${tool.timeoutMs} ms.`,
      };
    }
    if (error instanceof ServiceError) {
      return {
        kind: 'answered',
        isError: true,
        result: { content: [{ type: 'text', text: error.message }] },
      };
    }
    if (error instanceof UserErased) return { kind, code: 'user_erased', detail: 'The user was erased.' };
    if (error instanceof LeaseLost || isDatabaseUnavailable(error)) {
      return { kind, code: 'unavailable', detail: 'The database is not answering.' };
    }
    log.error({ err: error, tool: tool.name, request_id: row.request_id }, 'A built-in tool failed');
    return { kind, code: 'internal', detail: `${tool.name} failed. The platform's log has the cause.` };
  } finally {
    clearTimeout(timer);
  }
}

function execute(
  tool: ToolDefinition,
  row: InvocationRow,
  db: Knex,
  signal: AbortSignal,
): Promise<ToolResult> {
  const result = tool.execute(tool.validate(parseJson(row.arguments_json!)), {
    userId: row.user_id ?? undefined,
    invocationId: row.id,
    tenantId: row.tenant_id,
    signal,
    db,
    async emit(type, dataJson) {
      await addToOutbox(db, 'executor', [eventAbout(row, type, dataJson)]);
    },
  });
  // A tool that ignores its signal is abandoned.
  return Promise.race([result, once(signal, 'abort').then(() => Promise.reject(signal.reason))]);
}
