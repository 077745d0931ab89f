import { expect, it } from 'vitest';
import { runWrites } from './writes.ts';

it('knows what became of every write, through faults and kills', async () => {
  const { violations, figures } = await runWrites({ seed: 1, writes: 600, kills: 2, leaseMs: 2000 });
  expect(violations).toEqual([]);
  expect(figures.receipts).toBe(600);
  for (const figure of [
    'succeeded on a later attempt',
    'failed',
    'unknown with an effect',
    'unknown after a kill',
  ]) {
    expect(figures[figure], figure).toBeGreaterThan(0);
  }
}, 180_000);
