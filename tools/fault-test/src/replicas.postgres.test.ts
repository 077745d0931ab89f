import { expect, it } from 'vitest';
import { runReplicas } from './replicas.ts';

it('doubles and loses nothing as replicas fail, and fails no request in a rolling restart', async () => {
  const { violations, figures } = await runReplicas({ seed: 1, rounds: 1, leaseMs: 3000, calmMs: 1500 });
  expect(violations).toEqual([]);
  for (const figure of ['turns', 'succeeded on a later attempt']) {
    expect(figures[figure], figure).toBeGreaterThan(0);
  }
}, 600_000);
