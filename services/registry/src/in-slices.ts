import { setImmediate as nextTurn } from 'node:timers/promises';

const sliceMs = 4;

/** Visits each item, and lets other tenants' requests run every few milliseconds. */
export async function inSlices<Item>(items: Iterable<Item>, visit: (item: Item) => unknown): Promise<void> {
  let pauseAt = performance.now() + sliceMs;
  for (const item of items) {
    visit(item);
    if (performance.now() < pauseAt) continue;
    await nextTurn();
    pauseAt = performance.now() + sliceMs;
  }
}
