import knex from 'knex';
import { afterEach, expect, it, vi } from 'vitest';
import { Batcher, type BatcherOptions } from './batcher.ts';

function recording(options: Partial<BatcherOptions<string, string>> = {}) {
  const batches: string[][] = [];
  const batcher = new Batcher<string, string>({
    async write(items) {
      batches.push(items);
      return items.map((item) => item.toUpperCase());
    },
    ...options,
  });
  return {
    batches,
    batcher,
    addAll: (...items: string[]) => Promise.all(items.map((item) => batcher.add(item))),
  };
}

afterEach(() => void vi.useRealTimers());

it('writes concurrent items together and gives each its own result', async () => {
  const { batches, addAll } = recording();
  expect(await addAll('a', 'b', 'c')).toEqual(['A', 'B', 'C']);
  expect(batches).toEqual([['a', 'b', 'c']]);
});

it('bounds a batch by count and by bytes, and sends an oversized item alone', async () => {
  const { batches, addAll } = recording({ maxItems: 3, maxBytes: 4, sizeOf: (item) => item.length });
  await addAll('a', 'b', 'c', 'd', 'eee', 'f', 'oversized', 'g');
  expect(batches).toEqual([['a', 'b', 'c'], ['d', 'eee'], ['f'], ['oversized'], ['g']]);
});

it('never sends a batch again after an outage, and then carries on', async () => {
  const write = vi.fn().mockRejectedValueOnce(new knex.KnexTimeoutError('No connection.'));
  const { batcher } = recording({ write });
  const outcomes = await Promise.allSettled([batcher.add('a'), batcher.add('b')]);
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  await batcher.add('c');
  expect(write.mock.calls).toEqual([[['a', 'b']], [['c']]]);
});

it('lingers from the first item, unless flushed', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const { batches, batcher } = recording({ lingerMs: 200 });
  const first = batcher.add('a');
  await vi.advanceTimersByTimeAsync(199);
  void batcher.add('b');
  await vi.advanceTimersByTimeAsync(1);
  await first;
  void batcher.add('c');
  await batcher.flush();
  await batcher.flush();
  expect(batches).toEqual([['a', 'b'], ['c']]);
});

it('refuses items once too much is waiting', async () => {
  const { batcher } = recording({ sizeOf: () => 256 * 2 ** 20 });
  const accepted = batcher.add('a');
  await expect(batcher.add('b')).rejects.toMatchObject({ status: 503, code: 'overloaded' });
  expect(await accepted).toBe('A');
});
