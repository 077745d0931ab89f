import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deriveSafeguards, holdSafeguards, retryPolicies } from './safeguards.ts';
import { settleTool } from './settle-tool.ts';

function tool(name: string, fields = {}, schema = {}) {
  const json = JSON.stringify(schema);
  return {
    name,
    qualified_name: name,
    input_schema_json: json,
    original_schema_json: json,
    notes: [],
    ...fields,
  };
}
const settle = (definition, own = {}) =>
  settleTool(definition, { server: { label: 'Shop', enable_tools: true }, defaultTimeoutMs: 1, own });

describe('safeguards', () => {
  it.each([
    ['delete_order', { read_only_hint: true }, 'read-only', 'never', 0],
    ['place_cart', { destructive_hint: true }, 'never', 'always', 0],
    ['delete_draft', { destructive_hint: false }, 'never', 'never', 0],
    ['orders.cancelOrder', {}, 'never', 'always', 1],
    ['mark_cancellable', {}, 'never', 'never', 1],
    ['place_cart', { declared_retry: 'transactional' }, 'transactional', 'never', 1],
    ['place_cart', { declared_retry: 'read-only' }, 'never', 'never', 1],
  ])('of %s with %j are %s and %s', (name, hints, retry, approval, notes) => {
    const { shown } = settle(tool(name, hints));
    expect([shown.retry, JSON.parse(shown.approval_json), shown.notes.length]).toEqual([
      retry,
      approval,
      notes,
    ]);
  });

  it('never loosen over background refreshes, even when the tool is missing from some', () => {
    const flag = fc.constantFrom(true, false, undefined);
    const hints = fc.record({
      read_only_hint: flag,
      destructive_hint: flag,
      declared_retry: fc.constantFrom('transactional', undefined),
    });
    const lists = fc.array(
      fc.array(
        hints.map((stated) => tool('pay', stated)),
        { maxLength: 1 },
      ),
    );
    const property = fc.property(lists, (history) => {
      let held = new Map();
      const inForce = history.flatMap((list, index) => {
        held = holdSafeguards(history[index - 1] ?? [], held, list);
        return list.map((each) => deriveSafeguards(each, held.get('pay')));
      });
      for (const ranks of [
        inForce.map(({ retry }) => retryPolicies.indexOf(retry)),
        inForce.map(({ approval }) => Number(approval === 'always')),
      ])
        expect(ranks).toEqual(ranks.toSorted((a, b) => a - b));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('an approval rule', () => {
  const refund = tool(
    'refund',
    {},
    {
      properties: {
        total: { $ref: '#/$defs/money' },
        lines: { items: { $ref: '#/$defs/money' } },
        extra: { type: 'object' },
      },
      $defs: { money: { properties: { amount: {} } } },
    },
  );

  it.each([
    { required: ['total'] },
    { properties: { total: { properties: { amount: { minimum: 5 } } } } },
    { properties: { extra: { required: ['anything'] } } },
    { anyOf: [{ $ref: '#' }], properties: { lines: { contains: { required: ['amount'] } } } },
  ])('%j holds', (when) => {
    expect(JSON.parse(settle(refund, { approval: { when } }).callable.approval_schema_json)).toEqual(when);
  });

  it.each([
    [{ required: ['amount'] }, 'amount'],
    [{ anyOf: [{ not: { properties: { sum: {} } } }] }, 'sum'],
    [{ dependentRequired: { total: ['sum'] } }, 'sum'],
    [{ dependentSchemas: { total: { required: ['sum'] } } }, 'sum'],
    [{ properties: { total: { required: ['cents'] } } }, 'total.cents'],
    [{ properties: { lines: { contains: { required: ['cents'] } } } }, 'lines.*.cents'],
    [
      {
        properties: { extra: { $ref: '#/$defs/a' }, total: { $ref: '#/$defs/a' } },
        $defs: { a: { required: ['cents'] } },
      },
      'total.cents',
    ],
  ])('%j covers every call, since the tool lacks %s', (when, path) => {
    const { callable, shown } = settle(refund, { approval: { when } });
    expect([callable.approval_schema_json, shown.notes]).toEqual([
      '{}',
      [expect.stringContaining(`"${path}"`)],
    ]);
  });
});

describe('a bound argument', () => {
  const bind = { customer_id: 'user_id' };

  it("leaves the model's schema, wherever it is declared", () => {
    const schema = {
      allOf: [{ properties: { customer_id: {}, sku: {} } }],
      required: ['customer_id', 'sku'],
    };
    expect(settle(tool('buy', {}, schema), { bind }).callable).toMatchObject({
      input_schema_json: '{"allOf":[{"properties":{"sku":{}}}],"required":["sku"]}',
      original_schema_json: JSON.stringify(schema),
      bound_arguments: ['customer_id'],
    });
  });

  it('disables a tool that no longer has it', () => {
    const { shown, callable } = settle(
      tool('buy', { read_only_hint: true }, { properties: { client_id: {} } }),
      { bind, enabled: true },
    );
    expect([callable, shown.enabled, shown.notes]).toEqual([
      undefined,
      false,
      [expect.stringContaining('customer_id')],
    ]);
  });
});
