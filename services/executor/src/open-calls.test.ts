import { expect, it } from 'vitest';
import { OpenCalls } from './open-calls.ts';

/** Opens calls for one tenant until it is refused. */
function flood(openCalls, tenant_ref, bytes) {
  for (const leaves = []; ;) {
    try {
      leaves.push(openCalls.enter({ partner_id: 'partner', tenant_ref }, bytes));
    } catch ({ status }) {
      return { leaves, summary: `${leaves.length}, then ${status}` };
    }
  }
}

it.each([
  ['calls', { TOOLYARD_MAX_OPEN_CALLS: 8, TOOLYARD_MAX_OPEN_CALL_BYTES: 8000 }],
  ['bytes', { TOOLYARD_MAX_OPEN_CALLS: 80, TOOLYARD_MAX_OPEN_CALL_BYTES: 800 }],
])('lets a tenant that floods take half of the %s that are free', (_measure, limits) => {
  const openCalls = new OpenCalls(limits);
  for (let round = 0; round < 2; round++) {
    const floods = ['a', 'b', 'c', 'd'].map((tenant) => flood(openCalls, tenant, 100));
    expect(floods.map(({ summary }) => summary)).toEqual([
      '4, then 429',
      '2, then 429',
      '1, then 429',
      '1, then 503',
    ]);
    for (const leave of floods.flatMap(({ leaves }) => leaves)) leave();
  }
});
