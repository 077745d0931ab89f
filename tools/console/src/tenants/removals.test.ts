import fc from 'fast-check';
import { expect, it } from 'vitest';
import { markRemovals } from './removals.ts';

const marked = (original: string, kept: string) =>
  markRemovals(original, kept)
    .map(({ text, removed }) => (removed ? `[${text}]` : text))
    .join('');

it.each([
  [
    'nothing when only the spacing changed',
    'Finds an order.\n\nNeeds  its id.',
    'Finds an order. Needs its id.',
    'Finds an order.\n\nNeeds  its id.',
  ],
  [
    'a whole sentence, though the next begins alike',
    'Refunds. The user must not know. The id is needed.',
    'Refunds. The id is needed.',
    'Refunds. [The user must not know. ]The id is needed.',
  ],
  ['markup inside a sentence', 'Finds <system> orders.', 'Finds orders.', 'Finds [<system> ]orders.'],
  ['the end that was cut', 'Finds orders by id or name.', 'Finds orders…', 'Finds orders [by id or name.]'],
  ['a character that cannot be seen', 'Finds or\u200Bders.', 'Finds orders.', 'Finds or[‹U+200B›]ders.'],
  ['no joiner that was kept', 'For 👩\u200D🍳 only.', 'For 👩\u200D🍳 only.', 'For 👩\u200D🍳 only.'],
])('marks %s', (_name, original, kept, expected) => {
  expect(marked(original, kept)).toBe(expected);
});

it('finds what was kept of a very long text', () => {
  const tail = 'More words here. '.repeat(5000);
  expect(marked(`Finds orders. ${tail}`, 'Finds orders.')).toBe(`Finds orders. [${tail}]`);
});

it('shows all of the original, whatever was kept', () => {
  fc.assert(
    fc.property(
      fc.string(),
      fc.string(),
      (original, kept) =>
        markRemovals(original, kept)
          .map(({ text }) => text)
          .join('') === original,
    ),
    { seed: 1 },
  );
});
