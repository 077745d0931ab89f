import fc from 'fast-check';
import { expect, it } from 'vitest';
import { canonicalJson, parseJson, stringifyJson } from './index.ts';

it('keeps the digits of an integer that a double cannot hold', () => {
  const text = '{"id":9007199254740993,"ids":[-18446744073709551615,7],"note":":9007199254740993"}';
  expect(parseJson(text)).toEqual({
    id: 9007199254740993n,
    ids: [-18446744073709551615n, 7],
    note: ':9007199254740993',
  });
  expect(stringifyJson(parseJson(text))).toBe(text);
});

it('keeps them when the integer is written with a fraction of zeros', () => {
  expect(parseJson('[9007199254740993.00, 7.0]')).toEqual([9007199254740993n, 7]);
});

it('leaves safe integers and long fractions as numbers', () => {
  expect(parseJson('[9007199254740991, 12345678901234567.5, 1e30]')).toEqual([
    2 ** 53 - 1,
    12345678901234568,
    1e30,
  ]);
});

it('refuses an integer of absurd length', () => {
  expect(() => parseJson('9'.repeat(2000))).toThrow(/1000 digits/);
});

it('writes back any JSON that it read', () => {
  const large = fc.bigInt({ min: 2n ** 53n, max: 2n ** 128n });
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), large, (value, id) => {
      const text = `[${JSON.stringify(value)},${id}]`;
      expect(stringifyJson(parseJson(text))).toBe(text);
    }),
    { seed: 1 },
  );
});

it('writes equal values as equal bytes', () => {
  expect(canonicalJson(parseJson('{"b":[{"y":1,"x":2}],"__proto__":1}'))).toBe(
    '{"__proto__":1,"b":[{"x":2,"y":1}]}',
  );
});
