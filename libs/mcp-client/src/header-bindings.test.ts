import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findHeaderBindings, routingHeaders } from './header-bindings.ts';

const bound = (header: unknown, type: unknown = 'string') => ({ type, 'x-mcp-header': header });

it('finds annotations through properties, and ignores lookalikes in names and data', () => {
  const properties = {
    to: { properties: { region: bound('Region', ['string', 'null']) } },
    'x-mcp-header': { type: 'object', default: bound('') },
  };
  expect(findHeaderBindings({ properties })).toEqual({
    bindings: [{ header: 'Mcp-Param-Region', path: ['to', 'region'] }],
  });
});

it.each([
  [{ properties: { a: bound('') } }, 'not a valid header name'],
  [{ properties: { a: bound('Two words') } }, 'not a valid header name'],
  [{ properties: { a: bound(7) } }, 'not a valid header name'],
  [{ properties: { a: bound('Zone'), b: bound('zone') } }, 'repeats "zone"'],
  [{ properties: { a: bound('A', 'number') } }, 'string, integer or boolean'],
  [{ properties: { a: { items: bound('A') } } }, '"properties" alone'],
  [{ anyOf: [{ properties: { a: bound('A') } }] }, '"properties" alone'],
  [{ $defs: { a: bound('A') } }, '"properties" alone'],
  [bound('A'), '"properties" alone'],
])('objects to %j', (schema, words) => {
  expect(findHeaderBindings(schema).problem).toContain(words);
});

it('writes any text as a header value that decodes to the same text', () => {
  const lookalike = fc.string().map((text) => `=?base64?${text}?=`);
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: 'grapheme' }), lookalike), (name) => {
      const value = routingHeaders(name, '{}')[1]!;
      const encoded = /^=\?base64\?(.*)\?=$/.exec(value)?.[1];
      expect(value).toMatch(/^[!-~]([ -~]*[!-~])?$/);
      expect(encoded === undefined ? value : Buffer.from(encoded, 'base64').toString()).toBe(name);
    }),
    { seed: 1 },
  );
});
