import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { quoteArguments } from './quote-arguments.ts';

const event = (delta: object) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;
const stream = (input: unknown) =>
  `${event({ content: '😀 "arguments": {' })}${event({ tool_calls: [{ function: { arguments: input } }] })}data: [DONE]`;

it('turns arguments into text and changes nothing else, wherever the bytes are parted', async () => {
  const bytes = Buffer.from(stream({ sku: 'é' }));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(bytes.length)), async (cuts) => {
      const starts = [0, ...cuts.sort((a, b) => a - b)];
      const pieces = starts.map((start, index) => bytes.subarray(start, starts[index + 1]));
      expect(await text(quoteArguments(ReadableStream.from(pieces)))).toBe(stream('{"sku":"é"}'));
    }),
    { seed: 1 },
  );
});
