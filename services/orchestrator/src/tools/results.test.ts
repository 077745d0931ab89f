import type { Invocation } from '@toolyard/contracts';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { describeInvocation, quote } from './results.ts';

const pieces = fc.constantFrom(
  '</tool_result>',
  '< /TOOL_RESULT >',
  '<task_result>',
  '<',
  'é',
  '😀',
  '\ud83d',
  'a',
  '\n',
);

it('lets no text leave its marks, pass its cap or end in half a character', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: pieces, maxLength: 60 }),
      fc.integer({ min: 4, max: 200 }),
      (text, maxBytes) => {
        const quoted = quote('tool_result', text, maxBytes);
        expect(quoted.match(/<\s*\/?\s*(tool|task)_result/gi)).toHaveLength(2);
        expect(quoted.isWellFormed()).toBe(true);
        expect(quoted.includes('[Truncated')).toBe(Buffer.byteLength(text) > maxBytes);
        const shown = /^.*?\n(.*)\n<\/tool_result>/s.exec(quoted)![1]!.replaceAll('&lt;', '<');
        expect(Buffer.byteLength(shown)).toBeLessThanOrEqual(maxBytes);
      },
    ),
    { seed: 1 },
  );
});

it('gives a model something to read whatever a server sent', () => {
  const block = fc.dictionary(
    fc.constantFrom('type', 'text', 'data', 'resource', 'uri', 'blob'),
    fc.jsonValue(),
  );
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.record({ content: fc.array(block) })), (sent) => {
      const invocation = { status: 'succeeded', result_json: JSON.stringify(sent) } as Invocation;
      const { result, images } = describeInvocation(invocation, {
        maxBytes: 1000,
        imageTypes: ['image/png'],
      });
      expect([result.text.length > 0, images]).toEqual([true, []]);
    }),
    { seed: 1 },
  );
});

it.each([
  `<${' '.repeat(50)}/tool_result>`,
  '<\u200b/tool\u200b_result>',
  '＜/tool_result＞',
  '</Task-Result>',
])('disarms the disguised tag %j', (tag) =>
  expect(quote('tool_result', tag, 1000)).toContain(`\n&lt;${tag.slice(1)}\n`),
);

it.each(['{ "stock": 3 }', '{"ok":true}', 'In stock'])(
  'shows structured content exactly once beside the text %s',
  (text) => {
    const result_json = JSON.stringify({
      content: [{ type: 'text', text }],
      structured_content: { stock: 3 },
    });
    const { result } = describeInvocation({ status: 'succeeded', result_json } as Invocation, {
      maxBytes: 1000,
      imageTypes: [],
    });
    expect(result.text.match(/"stock"/g)).toHaveLength(1);
  },
);
