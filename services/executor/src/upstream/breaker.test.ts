import { expect, it } from 'vitest';
import { Breaker } from './breaker.ts';

function pausedAfter(failing, connected = true) {
  const breaker = new Breaker({ TOOLYARD_BREAKER_FAILURES: 4, TOOLYARD_BREAKER_PAUSE_MS: 60_000 });
  for (const tenant of failing) {
    if (tenant === '.') breaker.answered();
    else breaker.failed(tenant, { connected });
  }
  return ['a', 'z'].filter((tenant) => breaker.admit(tenant) > 0);
}

it('stays closed while answers come between the failures', () => {
  expect(pausedAfter('abc.abc.abc')).toEqual([]);
});

it('pauses only the tenants that fail, while they are few', () => {
  expect(pausedAfter('aaab')).toEqual(['a']);
});

it('pauses the whole host when three tenants fail, or no connection can be made', () => {
  expect([pausedAfter('aabc'), pausedAfter('aaaa', false)]).toEqual([
    ['a', 'z'],
    ['a', 'z'],
  ]);
});

it('closes at the first answer', () => {
  expect(pausedAfter('aabc.')).toEqual([]);
});
