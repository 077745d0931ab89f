import { expect, it } from 'vitest';
import { providers } from '../model/providers.ts';
import { fingerprintOf } from './fingerprint.ts';
import { prepareTool } from './tool.ts';

const line = { type: 'object', properties: { quantity: { default: 1 } } };
const schemaJson = JSON.stringify({ type: 'object', properties: { lines: { type: 'array', items: line } } });
const tool = prepareTool(
  { name: 'buy', description: '', schemaJson, runsOn: 'server', boundArguments: ['customer_id'] },
  providers.dev.dialect,
);

it.each([
  ['keys in another order', { a: 1, b: { c: 1, d: 2 } }, { b: { d: 2, c: 1 }, a: 1 }],
  ['a fresh request key', { a: 1, idempotencyKey: 'x', request_id: 'x' }, { a: 1, idempotencyKey: 'y' }],
  ['nothing but a fresh request key', { idempotency_key: 'x' }, { idempotency_key: 'y' }],
  ['a value for a bound argument', { a: 1 }, { a: 1, customer_id: 'bo' }],
  ['a null', { a: 1 }, { a: 1, note: null }],
  ['a default spelled out', { lines: [{ sku: 'a' }] }, { lines: [{ sku: 'a', quantity: 1 }] }],
])('a write is the same with %s', (_change, first, second) => {
  expect(fingerprintOf(tool, first)).toBe(fingerprintOf(tool, second));
});

it.each([
  ['another value', { lines: [{ sku: 'a' }] }, { lines: [{ sku: 'a', quantity: 2 }] }],
  ['another request as its only subject', { request_id: '1' }, { request_id: '2' }],
  ['the next 64-bit id', { id: 9007199254740993n }, { id: 9007199254740992n }],
])('a write differs with %s', (_change, first, second) => {
  expect(fingerprintOf(tool, first)).not.toBe(fingerprintOf(tool, second));
});
