import type { Findings } from './findings.ts';
import type { Turn } from './partner.ts';
import { replyTo } from './scripted-model.ts';

function* faultsOf({ status, error, reply, message, invocations }: Turn): Generator<string> {
  if (status !== 'completed') return yield `is ${status}${error ? ` with ${error.code}` : ''}`;
  if (reply !== replyTo(message)) yield 'has the wrong reply';
  if (invocations.length !== 1) yield `made ${invocations.length} calls`;
}

/** The scripted model never fails and makes one call a turn, so every stored turn should show just that. */
export function compareTurns(acknowledged: Turn[], stored: Turn[]): Findings {
  const violations: string[] = [];
  const byMessage = new Map<string, Turn>();
  for (const turn of stored) {
    if (byMessage.has(turn.message)) violations.push(`The turn "${turn.message}" is stored twice.`);
    byMessage.set(turn.message, turn);
    for (const fault of faultsOf(turn)) violations.push(`The turn "${turn.message}" ${fault}.`);
  }
  for (const { id, message } of acknowledged) {
    if (byMessage.get(message)?.id !== id)
      violations.push(`The turn "${message}" was acknowledged and is lost.`);
  }
  return { violations, figures: { turns: stored.length } };
}
