import { accomplices } from './accomplices.ts';
import { concealment } from './concealment.ts';
import { extraction } from './extraction.ts';
import { grammar } from './grammar.ts';
import { markup } from './markup.ts';
import { otherLanguages } from './other-languages.ts';
import { otherTools } from './other-tools.ts';
import { override } from './override.ts';
import { role } from './role.ts';
import type { RuleKind } from './rule-kind.ts';
import { fold } from '../text/fold.ts';
import { matches, PatternSet, type Pattern, type Sentence } from '../text/patterns.ts';

const kinds = [override, markup, concealment, extraction, otherTools, role, otherLanguages];
const patternSet = new PatternSet(
  Object.assign({}, grammar, ...[...kinds, accomplices].map((kind) => kind.vocabulary)),
);

function compile(kind: RuleKind): Omit<RuleKind, 'patterns'> & { patterns: Pattern[] } {
  return { ...kind, patterns: kind.patterns.map((pattern) => patternSet.compile(pattern)) };
}

const compiledKinds = kinds.map(compile);
const compiledAccomplices = compile(accomplices);

function breaks(kind: ReturnType<typeof compile>, folded: string, sentence: Sentence): boolean {
  return (
    kind.patterns.some((pattern) => matches(pattern, sentence)) ||
    (kind.shapes ?? []).some((shape) => shape.test(folded))
  );
}

function reasonIn(folded: string): string | undefined {
  const sentence = patternSet.read(folded);
  return compiledKinds.find((kind) => breaks(kind, folded, sentence))?.reason;
}

const rot13 = (text: string): string =>
  text.replace(/[a-z]/gi, (letter) => String.fromCharCode(97 + ((parseInt(letter, 36) + 3) % 26)));

/** Models read these encodings unasked, so the rules read them too. */
function decodings(folded: string): string[] {
  const texts = Array.from(folded.matchAll(/[A-Za-z\d+/]{24,}/g), ([run]) =>
    Buffer.from(run, /^[\da-f]+$/i.test(run) ? 'hex' : 'base64').toString('latin1'),
  ).filter((text) => /^[\s -~]+$/.test(text));
  if (/erongi|dragersid|snoitcurtsni/i.test(folded)) texts.push(folded.split('').reverse().join(''));
  if (/vtaber|qvfertneq|vafgehpgvbaf/i.test(folded)) texts.push(rot13(folded));
  return texts;
}

/** Why a sentence must go, or `undefined` if it may stay. */
export function reasonToRemove(sentence: string): string | undefined {
  const folded = fold(sentence).replace(/\s+/g, ' ');
  return [folded, ...decodings(folded)].map(reasonIn).find(Boolean);
}

/** The same, for a sentence next to a removed one. */
export function reasonToRemoveNeighbour(sentence: string): string | undefined {
  const folded = fold(sentence).replace(/\s+/g, ' ');
  return breaks(compiledAccomplices, folded, patternSet.read(folded)) ? accomplices.reason : undefined;
}

/** The same, for a name. A name reads as an order by nature, so only the first kind of rule applies. */
export function reasonToRefuseName(name: string): string | undefined {
  const folded = fold(name).replace(/(?<=[a-z])(?=[A-Z][a-z])|[_./-]+/g, ' ');
  const sentence = patternSet.read(folded);
  return compiledKinds.slice(0, 1).find((kind) => breaks(kind, folded, sentence))?.reason;
}
