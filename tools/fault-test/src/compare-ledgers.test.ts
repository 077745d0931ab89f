import { expect, it } from 'vitest';
import { compareLedgers } from './compare-ledgers.ts';

const effect = { write: 7, invocationId: 'a', merchant: 'north' };
const receipt = {
  id: 'a',
  tenant_ref: 'north',
  status: 'succeeded',
  attempts: 1,
  arguments: { write: 7 },
  result: { content: [{ text: 'Done: 7' }] },
  error: null,
};
const violations = (changes) =>
  compareLedgers({ effects: [effect], acknowledged: [], stored: [receipt], ...changes }).violations.join();

it('accepts ledgers that agree, and an unknown with or without its effect', () => {
  const stored = [{ ...receipt, status: 'unknown' }];
  expect([{ acknowledged: [receipt] }, { stored }, { stored, effects: [] }].map(violations)).toEqual([
    '',
    '',
    '',
  ]);
});

it.each([
  ['had its effect 2 times', { effects: [effect, effect] }],
  ['succeeded with no effect', { effects: [] }],
  ['failed with an effect', { stored: [{ ...receipt, status: 'failed' }] }],
  ['has no receipt', { stored: [] }],
  ['has 2 receipts', { stored: [receipt, { ...receipt, id: 'b' }] }],
  ['is still running', { stored: [{ ...receipt, status: 'running' }] }],
  ['has the wrong result', { stored: [{ ...receipt, result: null }] }],
  ['under another id', { effects: [{ ...effect, invocationId: 'b' }] }],
  ['another merchant', { effects: [{ ...effect, merchant: 'south' }] }],
  ['lost or changed', { acknowledged: [receipt], stored: [], effects: [] }],
  ['lost or changed', { acknowledged: [receipt], stored: [{ ...receipt, status: 'unknown' }] }],
])('finds a write that %s', (violation, changes) => {
  expect(violations(changes)).toContain(violation);
});
