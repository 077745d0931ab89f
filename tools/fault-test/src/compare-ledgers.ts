import { isDeepStrictEqual } from 'node:util';
import type { Findings } from './findings.ts';
import type { Effect } from './ledger-server.ts';
import type { Receipt } from './partner.ts';

export interface Ledgers {
  /** What the server really did. */
  effects: Effect[];
  /** What the platform told its callers. */
  acknowledged: Receipt[];
  /** What the platform lists at the end. */
  stored: Receipt[];
}

function byWrite<Item>(items: Item[], writeOf: (item: Item) => number): Map<number, Item[]> {
  const groups = new Map<number, Item[]>();
  for (const item of items) groups.set(writeOf(item), [...(groups.get(writeOf(item)) ?? []), item]);
  return groups;
}

function* faultsOf(write: number, receipts: Receipt[], effects: Effect[]): Generator<string> {
  const [receipt] = receipts;
  if (effects.length > 1) yield `had its effect ${effects.length} times`;
  if (receipts.length > 1) yield `has ${receipts.length} receipts`;
  if (!receipt) return yield 'had an effect and has no receipt';
  const { id, status, tenant_ref, result } = receipt;
  if (!['succeeded', 'failed', 'unknown'].includes(status)) yield `is still ${status}`;
  if (status === 'succeeded' && effects.length === 0) yield 'succeeded with no effect';
  if (status === 'succeeded' && result?.content[0]?.text !== `Done: ${write}`) yield 'has the wrong result';
  if (status === 'failed' && effects.length > 0) yield 'failed with an effect';
  if (effects.some(({ invocationId }) => invocationId !== id)) yield 'reached the server under another id';
  if (effects.some(({ merchant }) => merchant !== tenant_ref)) yield 'reached another merchant';
}

export function compareLedgers({ effects, acknowledged, stored }: Ledgers): Findings {
  const effectsOf = byWrite(effects, ({ write }) => write);
  const receiptsOf = byWrite(stored, (receipt) => receipt.arguments.write);
  const violations: string[] = [];
  for (const write of new Set([...effectsOf.keys(), ...receiptsOf.keys()])) {
    for (const fault of faultsOf(write, receiptsOf.get(write) ?? [], effectsOf.get(write) ?? [])) {
      violations.push(`Write ${write} ${fault}.`);
    }
  }
  for (const told of acknowledged) {
    const { write } = told.arguments;
    const kept = receiptsOf.get(write)?.some((receipt) => isDeepStrictEqual(receipt, told));
    if (!kept) violations.push(`Write ${write} was acknowledged with a receipt that is lost or changed.`);
  }

  const count = (test: (receipt: Receipt) => boolean) => stored.filter(test).length;
  const figures = {
    receipts: stored.length,
    effects: effects.length,
    succeeded: count(({ status }) => status === 'succeeded'),
    'succeeded on a later attempt': count(({ status, attempts }) => status === 'succeeded' && attempts > 1),
    failed: count(({ status }) => status === 'failed'),
    unknown: count(({ status }) => status === 'unknown'),
    'unknown with an effect': count(
      (receipt) => receipt.status === 'unknown' && effectsOf.has(receipt.arguments.write),
    ),
    'unknown after a kill': count(
      ({ status, error }) => status === 'unknown' && error?.code === 'interrupted',
    ),
  };
  return { violations, figures };
}
