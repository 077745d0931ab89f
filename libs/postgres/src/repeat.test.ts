import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { repeat } from './repeat.ts';

const log = pino({ level: 'silent' });
const options = { name: 'sweep', everyMs: 100, log };

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

it('keeps running after failures, and logs a streak of them once', async () => {
  const logged = vi.spyOn(log, 'error');
  const task = vi.fn().mockRejectedValue(new Error('Away.'));
  const sweep = repeat(options, task);
  await vi.advanceTimersByTimeAsync(250);
  await sweep.stop();
  expect(task).toHaveBeenCalledTimes(3);
  expect(logged).toHaveBeenCalledOnce();
});

it('never overlaps, and runs once more for wakes that came during a run', async () => {
  const task = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 10)));
  const sweep = repeat(options, task);
  await vi.advanceTimersByTimeAsync(5);
  sweep.wake();
  sweep.wake();
  await vi.advanceTimersByTimeAsync(4);
  expect(task).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(50);
  expect(task).toHaveBeenCalledTimes(2);
  await sweep.stop();
});

it('stops by signalling the run in progress and waiting for it', async () => {
  let finished = 0;
  const sweep = repeat(options, async (stopping) => {
    await once(stopping, 'abort');
    await sleep(1);
    finished++;
  });
  await vi.advanceTimersByTimeAsync(1);
  await sweep.stop();
  expect(finished).toBe(1);
  expect(vi.getTimerCount()).toBe(0);
});
