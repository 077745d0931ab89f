import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Breaker } from './breaker.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

/** Each letter is a tenant whose attempt failed, and a dot is an answer. */
function breakerAfter(attempts, noConnection = false) {
  const breaker = new Breaker({ TOOLYARD_BREAKER_FAILURES: 4, TOOLYARD_BREAKER_PAUSE_MS: 60_000 });
  for (const tenant of attempts) {
    if (tenant === '.') breaker.answered();
    else breaker.failed(tenant, { noConnection });
  }
  return breaker;
}

const paused = (breaker, tenants = ['a', 'z']) => tenants.filter((tenant) => breaker.admit(tenant) > 0);

it('stays closed while answers come between the failures', () => {
  expect(paused(breakerAfter('abc.abc.abc'))).toEqual([]);
});

it('pauses only the tenants that fail, while they are few', () => {
  expect(paused(breakerAfter('aaab'))).toEqual(['a']);
});

it('pauses the whole host when three tenants fail, or no connection can be made', () => {
  expect(paused(breakerAfter('aabc'))).toEqual(['a', 'z']);
  expect(paused(breakerAfter('aaaa', true))).toEqual(['a', 'z']);
});

it('keeps one probe for the tenants that have not failed', () => {
  const breaker = breakerAfter('aabc');
  vi.advanceTimersByTime(60_000);
  expect(paused(breaker, ['a', 'b', 'y', 'z'])).toEqual(['b', 'z']);
});

it('closes at the first answer', () => {
  expect(paused(breakerAfter('aabc.'))).toEqual([]);
});
