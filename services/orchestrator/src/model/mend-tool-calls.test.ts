import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mendToolCalls } from './mend-tool-calls.ts';

const event = (delta: object) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;
const stream = (...calls: object[]) =>
  `${event({ content: '😀 "tool_calls": [' })}${calls.map((call) => event({ tool_calls: [call] })).join('')}data: [DONE]`;
const start = (index: number, id: string, input: unknown = '') => ({
  index,
  id,
  function: { name: 'find', arguments: input },
});
const more = (index: number, input: string) => ({ index, function: { arguments: input } });
const interleaved = [start(0, 'a'), start(1, 'b'), more(0, '{}'), more(1, '{}')];

it.each([
  ['turns arguments into text', [start(0, 'a', { sku: 'é' })], [start(0, 'a', '{"sku":"é"}')]],
  [
    'parts calls that share an index',
    [start(0, 'a'), more(0, '{}'), start(0, 'b'), more(0, '{}')],
    [start(0, 'a'), more(0, '{}'), start(1, 'b'), more(1, '{}')],
  ],
  ['leaves interleaved calls alone', interleaved, interleaved],
  [
    'leaves a call whose id keeps changing in one piece',
    [start(0, 'a', '{"a"'), start(0, 'b', ':1}')],
    [start(0, 'a', '{"a"'), start(0, 'b', ':1}')],
  ],
])('%s, wherever the bytes are cut', async (_title, sent, mended) => {
  const bytes = Buffer.from(stream(...sent));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(bytes.length)), async (cuts) => {
      const starts = [0, ...cuts.sort((a, b) => a - b)];
      const pieces = starts.map((from, index) => bytes.subarray(from, starts[index + 1]));
      expect(await text(mendToolCalls(ReadableStream.from(pieces)))).toBe(stream(...mended));
    }),
    { seed: 1 },
  );
});
