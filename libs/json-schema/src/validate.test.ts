import { parseJson } from '@toolyard/json';
import { describe, expect, it, vi } from 'vitest';
import { findSchemaFault, validate } from './index.ts';

const check = (schema: unknown, value: any, owner?: any) => validate(JSON.stringify(schema), value, owner);
const kindOf = async (schema: unknown, value: any) => (await check(schema, value)).kind;

describe('an ordinary schema', () => {
  const order = {
    type: 'object',
    properties: {
      sku: { type: 'string', pattern: '^[A-Z]{2}-\\d+$' },
      size: { enum: ['S', 'M'], default: 'M' },
      lines: { type: 'array', items: { $ref: '#/$defs/line' } },
      constructor: { type: 'string' },
    },
    required: ['sku'],
    additionalProperties: false,
    $defs: { line: { properties: { count: { type: 'integer' } } } },
  };

  it('answers at once and fills in no default', () => {
    const value = { sku: 'AB-1' };
    expect(check(order, value)).toEqual({ kind: 'valid' });
    expect(value).toEqual({ sku: 'AB-1' });
  });

  it('names each property at fault, and coerces nothing', () => {
    expect(check(order, { size: 'XL', lines: [{ count: '2' }], 'a/b': 1 })).toEqual({
      kind: 'invalid',
      errors: [
        { path: '/sku', message: 'sku is required' },
        { path: '/a~1b', message: 'a/b is not allowed' },
        { path: '/size', message: 'size must be one of ["S","M"]' },
        { path: '/lines/0/count', message: 'lines.0.count must be integer' },
      ],
    });
  });

  it('takes 64-bit ids as integers, and tells neighbours apart', async () => {
    const ids = { items: { type: 'integer', minimum: 1 }, uniqueItems: true };
    expect(await kindOf(ids, parseJson('[9007199254740992, 9007199254740993]'))).toBe('valid');
    expect(await kindOf(ids, parseJson('[9007199254740993, 9007199254740993]'))).toBe('invalid');
    expect(await kindOf(ids, parseJson('[-9007199254740993]'))).toBe('invalid');
  });
});

describe('dialects and habits', () => {
  const tuple = { items: [{ type: 'string' }] };
  it.each([
    [
      { $schema: 'http://json-schema.org/draft-04/schema#', id: 'a', minimum: 1, exclusiveMinimum: true },
      2,
      1,
    ],
    [{ $schema: 'http://json-schema.org/draft-06/schema', ...tuple }, ['a'], [1]],
    [{ $schema: 'https://json-schema.org/draft-07/schema#', ...tuple }, ['a'], [1]],
    [
      { $schema: 'https://json-schema.org/draft/2019-09/schema', dependentRequired: { a: ['b'] } },
      {},
      { a: 1 },
    ],
    [{ $schema: 'http://json-schema.org/draft/2020-12/schema#', prefixItems: tuple.items }, ['a'], [1]],
    [{ prefixItems: tuple.items }, ['a'], [1]],
    [tuple, ['a'], [1]],
    [{ $async: true, type: 'string' }, 'a', 1],
    [{ pattern: '^[\\w\\_\\-]+$' }, 'a_b', 'a b'],
    [{ pattern: '^\\p{L}+$' }, 'é', '1'],
    [{ pattern: '^(?!\\.)(?!.*\\.\\.)([a-z.]+)*$' }, 'a.b', 'a..b'],
    [{ type: 'string', nullable: true, description: null, format: 'sku' }, null, 1],
    [{ format: 'date-time' }, '2030-01-01T10:00:00Z', 'tomorrow'],
    [{ $id: 'https://shop.example/same', type: 'string' }, 'a', 1],
    [{ $id: 'https://shop.example/same', type: 'number' }, 1, 'a'],
    [{ properties: { next: { $ref: '#' } }, type: 'object' }, { next: { next: {} } }, { next: { next: 1 } }],
  ])('%j', async (schema, good, bad) => {
    expect([await kindOf(schema, good), await kindOf(schema, bad)]).toEqual(['valid', 'invalid']);
  });

  it.each([
    ['{"$ref":"#/$defs/missing"}', '#/$defs/missing points to nothing'],
    ['{"$ref":"https://shop.example/order.json"}', 'order.json points to nothing'],
    ['{"$schema":"https://shop.example/dialect"}', 'its dialect https://shop.example/dialect'],
    ['{"properties":{"id":{"type":"text"}}}', 'properties.id.type must be one of'],
    ['{"pattern":"("}', 'Invalid regular expression'],
    ['[]', 'not a JSON object'],
    ['{', 'JSON'],
  ])('says why %s is unusable', async (schemaJson, cause) => {
    expect(await findSchemaFault(schemaJson)).toContain(cause);
  });
});

describe('work that could be slow', () => {
  const slowPattern = { pattern: '^(a+)+$' };
  const slowText = `${'a'.repeat(40)}!`;
  const doubling = Object.fromEntries(
    Array.from({ length: 40 }, (_, level) => {
      const next = { $ref: `#/$defs/${level + 1}` };
      return [level, { allOf: [next, next] }];
    }),
  );

  it.each([
    ['nested repeats', slowPattern, slowText],
    ['overlapping alternatives', { pattern: '^(a|a)*$' }, slowText],
    ['many repeats in a row', { pattern: '^a*a*a*a*a*a*a*a*$' }, `${'a'.repeat(200)}!`],
    ['a slow pattern for keys', { patternProperties: { '^(a+)+$': { type: 'null' } } }, { [slowText]: 1 }],
    ['doubling references', { $ref: '#/$defs/0', $defs: { ...doubling, 40: { type: 'string' } } }, 'a'],
  ])('runs out of time off the event loop: %s', async (_name, schema, value) => {
    const verdict = check(schema, value);
    expect(verdict).toBeInstanceOf(Promise);
    expect(await verdict).toEqual({ kind: 'timed_out' });
  });

  it('lets another owner go ahead of a flood', async () => {
    const finished: string[] = [];
    const run = async (owner: string, text: string) => {
      await check(slowPattern, text, owner);
      finished.push(owner);
    };
    await Promise.all([...Array.from({ length: 4 }, () => run('flood', slowText)), run('other', 'aaa')]);
    expect(finished.indexOf('other')).toBeLessThanOrEqual(1);
  });

  it('gives a partner one turn, however many tenants it has, and its tenants share that', async () => {
    const finished: string[] = [];
    await Promise.all(
      ['a 1', 'a 1', 'a 2', 'a 3', 'b 1'].map(async (name) => {
        const [partner_id, tenant_id] = name.split(' ');
        await check(slowPattern, 'aaa', { partner_id, tenant_id });
        finished.push(name);
      }),
    );
    expect(finished).toEqual(['a 1', 'b 1', 'a 2', 'a 3', 'a 1']);
  });

  it('does not blame a value for the time that it queued', async () => {
    const [first, queued] = [check(slowPattern, 'aaa'), check(slowPattern, 'aaa')];
    const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 6000);
    await expect(queued).rejects.toMatchObject({ status: 503, code: 'overloaded', retryAfterSeconds: 1 });
    clock.mockRestore();
    expect(await first).toEqual({ kind: 'valid' });
  });

  it('finds a duplicate among many objects in time', async () => {
    const items = Array.from({ length: 10_000 }, (_, id) => ({ id }));
    expect(await kindOf({ uniqueItems: true }, items)).toBe('valid');
    expect(await kindOf({ uniqueItems: true }, [...items, { id: 7 }])).toBe('invalid');
  });

  it('compiles a huge schema elsewhere', async () => {
    const fields = Array.from({ length: 3000 }, (_, index) => [`field_${index}`, { type: 'string' }]);
    const verdict = check({ properties: Object.fromEntries(fields) }, { field_9: 1 });
    expect(verdict).toBeInstanceOf(Promise);
    expect(await verdict).toMatchObject({ errors: [{ path: '/field_9' }] });
  });

  it('refuses a value nested without reason', async () => {
    expect(await kindOf({}, JSON.parse('['.repeat(5000) + ']'.repeat(5000)))).toBe('invalid');
  });
});
