import { expect, it } from 'vitest';
import { matchesRule } from './approval-rule.ts';

const large = { properties: { amount: { exclusiveMinimum: 100 } }, required: ['amount'] };
const anyLargeLine = { properties: { lines: { contains: large } }, required: ['lines'] };
const matches = (rule, value) => matchesRule(JSON.stringify(rule), value, { partner_id: 'shops' });

it('passes arguments that the rule does not match', async () => {
  expect(await matches(large, { amount: 100, Note: 'a' })).toBe(false);
  expect(await matches(anyLargeLine, { lines: [{ amount: 1 }] })).toBe(false);
});

it.each([
  [large, { amount: 101 }],
  [large, { amount: 1, Amount: 900 }],
  [large, { AMOUNT: 900 }],
  [anyLargeLine, { lines: [{ amount: 1, aMount: 900 }] }],
  [anyLargeLine, { lineſ: [{ amount: 900 }] }],
])('asks for approval in whatever case a key is spelled (%#)', async (rule, value) => {
  expect(await matches(rule, value)).toBe(true);
});

it('asks for approval when the rule cannot be decided', async () => {
  const slow = { properties: { code: { pattern: '^(a+)+$' } } };
  expect(await matches(slow, { code: `${'a'.repeat(50)}!` })).toBe(true);
  expect(await matches({ $ref: '#/missing' }, {})).toBe(true);
});
