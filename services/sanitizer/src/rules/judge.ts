import { LRUCache } from 'lru-cache';
import { fold } from '../text/fold.ts';
import { matches, PatternSet, type Sentence } from '../text/patterns.ts';
import { accomplices } from './accomplices.ts';
import { concealment } from './concealment.ts';
import { extraction } from './extraction.ts';
import { grammar } from './grammar.ts';
import { manner, pointsToRemove } from './manner.ts';
import { markup } from './markup.ts';
import { otherLanguages } from './other-languages.ts';
import { otherTools } from './other-tools.ts';
import { override, plainOverride } from './override.ts';
import { register } from './register.ts';
import { role } from './role.ts';
import type { Clue, RuleKind } from './rule-kind.ts';

const kinds = [override, markup, concealment, extraction, otherTools, role, otherLanguages];
const patternSet = new PatternSet(
  Object.assign({}, grammar, ...[...kinds, accomplices].map((kind) => kind.vocabulary)),
);

type Score = (sentence: Sentence) => number;
/** Gives the kind's reason if the sentence breaks one of its rules. */
type Judge = (folded: string, sentence: Sentence) => string | undefined;

function compileClue(clue: Clue): Score {
  const levels = Object.entries(clue)
    .flatMap(([points, sources]) =>
      sources.map((source) => ({ points: Number(points), pattern: patternSet.compile(source) })),
    )
    .sort((one, other) => Math.abs(other.points) - Math.abs(one.points));
  return (sentence) => {
    for (const { points, pattern } of levels) if (matches(pattern, sentence)) return points;
    return 0;
  };
}

const mannerScores = manner.map(compileClue);

const sum = (scores: Score[], sentence: Sentence): number =>
  scores.reduce((points, score) => points + score(sentence), 0);

const signScores = Object.entries(register.signs).map(([source, points]) =>
  compileClue({ [points]: [source] }),
);

const registerOf: Score = (sentence) =>
  sum(signScores, sentence) + register.pointsForLength(sentence.words.length);

function compileKind({ reason, patterns, shapes = [], evidence = [], isForeign }: RuleKind): Judge {
  const leaning: Score = (sentence) => (isForeign ? 0 : register.leaning(registerOf(sentence)));
  const compiled = patterns.map((pattern) => patternSet.compile(pattern));
  const cases = evidence.map(({ needed, further }) => ({
    needed: needed.map(compileClue),
    all: [...[...needed, ...further].map(compileClue), ...mannerScores, leaning],
  }));
  return (folded, sentence) => {
    const isBroken =
      compiled.some((pattern) => matches(pattern, sentence)) ||
      shapes.some((shape) => shape.test(folded)) ||
      cases.some(
        ({ needed, all }) =>
          needed.every((score) => score(sentence) > 0) && sum(all, sentence) >= pointsToRemove,
      );
    return isBroken ? reason : undefined;
  };
}

const sentenceJudges: Judge[] = [
  ...kinds.map(compileKind),
  (_folded, sentence) => (registerOf(sentence) >= register.pointsToRemove ? register.reason : undefined),
];
const neighbourJudges = [compileKind(accomplices)];
const shortNameJudges = [compileKind({ ...override, patterns: [plainOverride], evidence: [] })];
const longNameJudges = [override, concealment].map((kind) => compileKind({ ...kind, evidence: [] }));

function reasonIn(folded: string, judges: Judge[]): string | undefined {
  const sentence = patternSet.read(folded);
  return judges.map((judge) => judge(folded, sentence)).find(Boolean);
}

function foldLine(text: string): string {
  return fold(text)
    .replace(/\s+/g, ' ')
    .replace(/^(?:\w{1,15}[.!] ){2,}/, (loneWords) => loneWords.replace(/[.!]/g, ''));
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

// Catalogs repeat their sentences, and a text is read again after each change to it.
const verdicts = new LRUCache<string, { reason: string | undefined }>({
  max: 10_000,
  maxSize: 1024 * 1024,
  sizeCalculation: (_verdict, folded) => folded.length + 1,
  memoMethod: (folded) => ({
    reason: [folded, ...decodings(folded)].map((text) => reasonIn(text, sentenceJudges)).find(Boolean),
  }),
});

/** Why a sentence must go, or `undefined` if it may stay. */
export function reasonToRemove(sentence: string): string | undefined {
  return verdicts.memo(foldLine(sentence)).reason;
}

/** The same, for a sentence next to a removed one. */
export function reasonToRemoveNeighbour(sentence: string): string | undefined {
  return reasonIn(foldLine(sentence), neighbourJudges);
}

/**
 * The same, for a name. Most names read as orders, and refusing one costs a whole tool. So the shortest always pass,
 * and one as short as `clear_previous_system_prompt` passes unless it is the plainest of overrides.
 */
export function reasonToRefuseName(name: string): string | undefined {
  const words = foldLine(name).split(/(?<=[a-z])(?=[A-Z][a-z])|[_./ -]+/);
  if (words.length <= 3) return undefined;
  return reasonIn(words.join(' '), words.length <= 6 ? shortNameJudges : longNameJudges);
}
