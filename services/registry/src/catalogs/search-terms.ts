// Turns text into the terms by which tools are found.
import { stemmer as stemEnglish } from '@orama/stemmers/english';
import { stemmer as stemFrench } from '@orama/stemmers/french';
import { stemmer as stemGerman } from '@orama/stemmers/german';
import { stemmer as stemPortuguese } from '@orama/stemmers/portuguese';
import { stemmer as stemSpanish } from '@orama/stemmers/spanish';
import { stopwords as englishStops } from '@orama/stopwords/english';
import { stopwords as frenchStops } from '@orama/stopwords/french';
import { stopwords as germanStops } from '@orama/stopwords/german';
import { stopwords as portugueseStops } from '@orama/stopwords/portuguese';
import { stopwords as spanishStops } from '@orama/stopwords/spanish';
import { wordsOf } from './words.ts';

export interface Language {
  stem: (word: string) => string;
  stopWords: Set<string>;
}

// The lists hold contractions, which text reaches us split at the apostrophe.
const language = (stem: Language['stem'], stops: string[]): Language => ({
  stem,
  stopWords: new Set(stops.flatMap(wordsOf)),
});

export const english: Language = language(stemEnglish, [...englishStops, 'a']);
const known = [
  english,
  language(stemFrench, frenchStops),
  language(stemSpanish, spanishStops),
  language(stemPortuguese, portugueseStops),
  language(stemGerman, germanStops),
];

const unspacedRun = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+)/u;
const maxWordLength = 40;

const withoutAccents = (word: string) => word.normalize('NFD').replace(/[\u0300-\u036f]/g, '');

/** The language with the most stop words in the text. English starts one ahead: "AI" alone is not French. */
export function languageOf(text: string): Language {
  const words = wordsOf(text);
  const scores = known.map(
    (each) => words.filter((word) => each.stopWords.has(word)).length + Number(each === english),
  );
  return known[scores.indexOf(Math.max(...scores))]!;
}

/** Scripts without spaces are matched by characters and by pairs of them, which needs no dictionary. */
function gramsOf(run: string): string[] {
  const characters = Array.from(run);
  return [...characters, ...characters.slice(1).map((character, index) => characters[index] + character)];
}

function stemsOf(word: string, languages: Language[]): string[] {
  if (!word || word.length > maxWordLength) return [];
  const stems = languages
    .filter(({ stopWords }) => !stopWords.has(word))
    // People leave accents out as they type, and a stemmer may then cut the word elsewhere.
    .flatMap(({ stem }) => [withoutAccents(stem(word)), stem(withoutAccents(word))]);
  return [...new Set(stems)];
}

/** The text's terms, if it is in any of these languages. */
export function termsOf(text: string, ...languages: Language[]): string[] {
  return wordsOf(text).flatMap((word) =>
    word.split(unspacedRun).flatMap((part, index) => (index % 2 ? gramsOf(part) : stemsOf(part, languages))),
  );
}
