import { diffArrays } from 'diff';

interface Span {
  text: string;
  removed: boolean;
}

const sentences = new Intl.Segmenter('en', { granularity: 'sentence' });
const words = new Intl.Segmenter('en', { granularity: 'word' });
const unseen = /([^\P{Cc}\s]|\p{Default_Ignorable_Code_Point})/gu;
// Past this many differences, finding the fewest would stall the page.
const maxEditLength = 1000;

const split = (segmenter: Intl.Segmenter, text: string) =>
  Array.from(segmenter.segment(text), ({ segment }) => segment);
const gist = (text: string) => text.replace(unseen, '').replace(/\s+/g, ' ').trim();

function compare(before: string[], after: string[]) {
  const changes = diffArrays(before.map(gist), after.map(gist), { maxEditLength });
  const next = { before: 0, after: 0 };
  return changes?.map(({ added, removed, count }) => ({
    before: added ? '' : before.slice(next.before, (next.before += count)).join(''),
    after: removed ? '' : after.slice(next.after, (next.after += count)).join(''),
  }));
}

/** Whole sentences are matched first, so that a word which a removed one shares with its neighbour moves no mark. */
function spansOf(original: string, kept: string): Span[] {
  const changes = compare(split(sentences, original), split(sentences, kept)) ?? [
    { before: original, after: '' },
    { before: '', after: kept },
  ];
  return changes.flatMap(({ before, after }, index) => {
    if (after) return { text: before, removed: false };
    const next = changes[index + 1];
    return next && !next.before ? spansByWord(before, next.after) : { text: before, removed: true };
  });
}

function spansByWord(original: string, kept: string): Span[] {
  // What is kept is short and comes early, so a long tail is removed without being compared.
  const head = original.slice(0, kept.length + maxEditLength);
  const changes = compare(wordsOf(head), wordsOf(kept)) ?? [{ before: head, after: '' }];
  return [...changes, { before: original.slice(head.length), after: '' }].map(({ before, after }) => ({
    text: before,
    removed: !after,
  }));
}

/** Each with the space after it, since a space that matches means nothing. */
function wordsOf(text: string) {
  const found: string[] = [];
  for (const piece of split(words, text)) found.push(piece.trim() ? piece : (found.pop() ?? '') + piece);
  return found;
}

const codePoint = (character: string) =>
  `‹U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}›`;

/** The original text in spans, each kept or removed. A removed character that cannot be seen is spelled out. */
export function markRemovals(original: string, kept: string): Span[] {
  const pieces = spansOf(original, kept).flatMap(({ text, removed }) =>
    text
      .split(unseen)
      .map((piece, index) =>
        index % 2 === 1 && (removed || !kept.includes(piece))
          ? { text: codePoint(piece), removed: true }
          : { text: piece, removed },
      ),
  );
  const spans: Span[] = [];
  for (const { text, removed } of pieces) {
    const last = spans.at(-1);
    if (last && (last.removed === removed || !text.trim())) last.text += text;
    else if (text) spans.push({ text, removed: removed && text.trim() !== '' });
  }
  return spans;
}
