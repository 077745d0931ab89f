import { expect, it } from 'vitest';
import { withDeadline } from './deadline.ts';

it('does not count time in which the work had no processor', () => {
  const starved = () => ({ ended: Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300) });
  expect(withDeadline(200, starved)).toEqual({ ended: 'timed-out' });
});

it('stops work that uses its time up', () => {
  expect(withDeadline(20, () => ({ matches: /^(a+)+$/.test(`${'a'.repeat(50)}!`) }))).toBeUndefined();
});
