import fc from 'fast-check';
import { expect, it } from 'vitest';
import { modelSafeName, namespaceOf, qualify } from './names.ts';

it.each([
  ['Storefront', 'search_products', /^storefront__search_products$/],
  ['My Shop', 'getOrder', /^my_shop__getOrder$/],
  ['eu-west', 'get-order', /^eu-west__get-order$/],
  ['Café', 'menu', /^cafe_[\da-f]{8}__menu$/],
  ['24/7 Shop', 'menu', /^_24_7_shop_[\da-f]{8}__menu$/],
  ['商店', 'menu', /^server_[\da-f]{8}__menu$/],
  ['Shop', 'orders.get', /^shop__orders_get_[\da-f]{8}$/],
  ['Shop', '注文', /^shop__tool_[\da-f]{8}$/],
  ['Shop', 'x'.repeat(70), /^shop__x{49}_[\da-f]{8}$/],
])('names a tool of %s', (label, name, expected) => {
  expect(qualify(namespaceOf(label), name)).toMatch(expected);
});

it('never changes a hash, since partners call tools by these names', () => {
  expect(qualify('storefront', 'a.b')).toBe('storefront__a_b_2e7336dc');
});

// Few letters and long shared stems make near misses likely.
const nearMiss = fc
  .tuple(
    fc.constantFrom('', 'x'.repeat(38), 'x'.repeat(70)),
    fc.string({ unit: fc.constantFrom(...'aA_ -./1é商'.split('')), maxLength: 3 }),
  )
  .map((parts) => parts.join(''));
const text = fc.oneof(nearMiss, fc.string({ unit: 'grapheme' }));

it('gives any tools of any servers distinct names that every provider accepts', () => {
  const property = fc.property(fc.uniqueArray(text), fc.uniqueArray(text), (labels, names) => {
    const taken = new Set<string>();
    const qualified = labels.flatMap((label) => {
      const namespace = namespaceOf(label, taken.has(namespaceOf(label)));
      taken.add(namespace);
      return names.map((name) => qualify(namespace, name));
    });
    for (const name of qualified) expect(name).toMatch(modelSafeName);
    expect(new Set(qualified).size).toBe(qualified.length);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
