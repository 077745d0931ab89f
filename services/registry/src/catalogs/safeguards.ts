// A tool's retry policy and approval where nobody has set them.
import type { SanitizedTool } from '@toolyard/contracts';
import { wordsOf } from './words.ts';

// Each from the loosest to the strictest.
export const retryPolicies = ['read-only', 'transactional', 'never'] as const;
const approvals = ['never', 'always'] as const;

export interface Safeguards {
  retry: (typeof retryPolicies)[number];
  approval: (typeof approvals)[number];
}

const destructiveWords = new Set(
  `cancel chargeback clear deactivate delete destroy discard drop erase purge refund remove reset revoke
   terminate truncate uninstall void wipe`.split(/\s+/),
);
// Twice the tools that a server may list by default, so one that renames them all cannot grow its row for ever.
const maxHeld = 4000;

function stricter<Value>(order: readonly Value[], a: Value, b: Value): Value {
  return order.indexOf(a) > order.indexOf(b) ? a : b;
}

/** What the tool's own definition implies, or what is `held` from an earlier one where that is stricter. */
export function deriveSafeguards(tool: SanitizedTool, held?: Safeguards): Safeguards {
  const declared =
    tool.declared_retry === 'transactional' || tool.declared_retry === 'never'
      ? tool.declared_retry
      : undefined;
  const retry = declared ?? (tool.read_only_hint ? 'read-only' : 'never');
  const destructive =
    retry !== 'read-only' &&
    (tool.destructive_hint ??
      wordsOf(tool.name).some((word) => destructiveWords.has(word.replace(/s$/, ''))));
  const approval = destructive ? 'always' : 'never';
  if (!held) return { retry, approval };
  return {
    retry: stricter(retryPolicies, retry, held.retry),
    approval: stricter(approvals, approval, held.approval),
  };
}

/**
 * What a background refresh must hold, so that it loosens nothing. A tool that has gone is held too, or a
 * server could loosen it by leaving it out of one list.
 */
export function holdSafeguards(
  before: SanitizedTool[],
  held: ReadonlyMap<string, Safeguards>,
  after: SanitizedTool[],
): Map<string, Safeguards> {
  const holding = new Map(held);
  for (const tool of before) {
    holding.delete(tool.name);
    holding.set(tool.name, deriveSafeguards(tool, held.get(tool.name)));
  }
  for (const tool of after) {
    const derived = deriveSafeguards(tool);
    const kept = deriveSafeguards(tool, holding.get(tool.name));
    if (kept.retry === derived.retry && kept.approval === derived.approval) holding.delete(tool.name);
  }
  return new Map([...holding].slice(-maxHeld));
}
