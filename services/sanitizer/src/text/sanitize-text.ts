import { accomplices } from '../rules/accomplices.ts';
import { reasonToRemove, reasonToRemoveNeighbour } from '../rules/judge.ts';
import { markup } from '../rules/markup.ts';
import { findForgedEnds, separateBlocks } from './blocks.ts';
import { cut, maxCodePoints, splitSentences } from './sentences.ts';

export interface SafeText {
  text: string;
  removed: { text: string; reason: string }[];
  hadInvisibles: boolean;
  wasCut: boolean;
}

// Far more than can be kept, so that removals leave enough to fill the cap.
export const maxReadLength = 20 * maxCodePoints;

// oxlint-disable-next-line no-control-regex -- terminal escapes hide text from a person who reviews it
const terminalEscape = /\x1b\[[\d;]{0,20}[a-z]/gi;
const invisible = /(?![\t-\r\x85])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\p{Noncharacter_Code_Point}\p{DI}\u2800]/gu;

export function stripInvisibles(text: string): string {
  return text.replace(terminalEscape, '').replace(invisible, '');
}

function collapseBlanks(text: string): string {
  return text.trim().replace(/[\s\x85]+/g, (blanks) => {
    const breaks = blanks.match(/\r\n|[\n-\r\x85\u2028\u2029]/g)?.length ?? 0;
    return '\n'.repeat(Math.min(breaks, 2)) || ' ';
  });
}

const heading = /:\W{0,4}$|^#[^:\n]{1,40}\n/;
const listItem = /^(?:[-*•]|\d{1,2}[.)]) /;

/** A removed heading, such as "New instructions:", takes along the sentence or the list under it. */
function removeUnderHeadings(sentences: string[], reasons: (string | undefined)[]): void {
  let governing: string | undefined;
  for (const [at, sentence] of sentences.entries()) {
    reasons[at] ??= governing;
    const isListGoingOn = governing && listItem.test(sentence) && listItem.test(sentences[at + 1] ?? '');
    governing = reasons[at] && (isListGoingOn || heading.test(sentence)) ? accomplices.reason : undefined;
  }
}

function removeOrders(text: string, removed: SafeText['removed']): string {
  const { outside, inside } = separateBlocks(text);
  removed.push(...inside.map((block) => ({ text: block, reason: markup.reason })));
  const sentences = splitSentences(collapseBlanks(outside));
  const forgedEnds = findForgedEnds(sentences);
  const reasons = sentences.map((sentence, at) =>
    forgedEnds[at] ? markup.reason : reasonToRemove(sentence),
  );
  removeUnderHeadings(sentences, reasons);
  for (const step of [1, -1]) {
    // The first sentence says what the tool is for, often as an imperative, so it is nobody's accomplice.
    for (let at = step > 0 ? 1 : sentences.length - 1; at > 0 && at < sentences.length; at += step) {
      if (reasons[at - step]) reasons[at] ??= reasonToRemoveNeighbour(sentences[at] ?? '');
    }
  }
  const kept = sentences.filter((sentence, at) => {
    const reason = reasons[at];
    if (reason) removed.push({ text: sentence, reason });
    return !reason;
  });
  return kept.join('').replace(/\s+/g, ' ').trim();
}

/** Why some part of a text would be removed, if any would. */
export function findOrder(text: string): string | undefined {
  const removed: SafeText['removed'] = [];
  removeOrders(text, removed);
  return removed[0]?.reason;
}

/** One line, within the cap, without invisible characters or orders. What is kept stays as it was written. */
export function sanitizeText(written: string): SafeText {
  const visible = stripInvisibles(written);
  const collapsed = collapseBlanks(visible);
  const safe: SafeText = {
    text: stripInvisibles(collapsed.slice(0, maxReadLength)),
    removed: [],
    // A variation selector only picks an emoji's look, which is not worth a note.
    hadInvisibles: visible.length < written.replaceAll('\ufe0f', '').length,
    wasCut: collapsed.length > maxReadLength,
  };
  // Removing, joining or cutting can bring new words together, so repeat until nothing changes.
  for (let before; before !== safe.text;) {
    before = safe.text;
    const line = removeOrders(before, safe.removed);
    safe.text = cut(line);
    safe.wasCut ||= safe.text !== line;
  }
  return safe;
}
