// The small language of the rules. A pattern is a row of steps over a sentence's words:
//
//   ignore|DISCARD   one of these: a word, `two_words`, or any phrase of a concept. `rule(s)`, `(a/b)` expand
//   ~3               up to three other words, within the sentence
//   !STEP            STEP does not come next
//   ^  $             where an order could start; where a clause ends
//   ^^               where a sentence starts
//   A & B            both patterns, anywhere in the sentence
//   A unless B       A, in a sentence without B
//
// Words are looked up once in a tree of all phrases and gaps are bounded, so matching takes linear time.
import { fold } from './fold.ts';
import { placeholders, plainWords, WordReader } from './words.ts';

/** Concepts by name. Each is a comma-separated list of phrases and of other concepts. */
export type Vocabulary = Record<string, string>;

interface Step {
  term: string;
  gap: number;
  negated: boolean;
}

export interface Pattern {
  all: Step[][];
  unless: Step[][];
}

/** For each term, where its phrases start and where those end. */
type Spans = Map<string, Map<number, number[]>>;

export interface Sentence {
  words: string[];
  spans: Spans;
}

interface PhraseTree {
  terms: Set<string>;
  next: Map<string, PhraseTree>;
}

function expand(phrase: string): string[] {
  const [group, choices = ''] = /\(([^()]*)\)/.exec(phrase) ?? [];
  if (!group) return [phrase];
  const options = choices.includes('/') ? choices.split('/') : ['', choices];
  return options.flatMap((option) => expand(phrase.replace(group, option)));
}

const punctuation = new Set([',', ':', ';', '.']);

export class PatternSet {
  readonly #vocabulary: Vocabulary;
  readonly #phrases: PhraseTree = { terms: new Set(), next: new Map() };
  readonly #terms = new Set(['^', '^^', '$']);
  readonly #words = new Set<string>();
  #reader: WordReader | undefined;

  /** The concept `LEAD_IN` lists the words after which an order could start, such as "please". */
  constructor(vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
    this.#addTerm('LEAD_IN');
  }

  compile(source: string): Pattern {
    const [wanted = '', ...unwanted] = source.split(' unless ');
    return {
      all: wanted.split(' & ').map((row) => this.#compileRow(row)),
      unless: unwanted.map((row) => this.#compileRow(row)),
    };
  }

  /** Call only once every pattern is compiled. */
  read(folded: string): Sentence {
    const words = (this.#reader ??= new WordReader(this.#words)).read(folded);
    const spans: Spans = new Map();
    const add = (term: string, start: number, end: number): void => {
      const starts = spans.get(term) ?? new Map<number, number[]>();
      spans.set(term, starts.set(start, [...(starts.get(start) ?? []), end]));
    };
    for (let start = 0; start <= words.length; start++) {
      const [previous = '.', word = '.'] = [words[start - 1], words[start]];
      if (previous === '.') add('^^', start, start);
      if (punctuation.has(previous) || /^\d$/.test(previous)) add('^', start, start);
      if (punctuation.has(word)) add('$', start, start);
      let node = this.#phrases.next.get(words[start] ?? '');
      for (let end = start + 1; node; node = node.next.get(words[end++] ?? '')) {
        for (const term of node.terms) add(term, start, end);
        if (node.terms.has('LEAD_IN')) add('^', end, end);
      }
    }
    return { words, spans };
  }

  #compileRow(row: string): Step[] {
    let gap = 0;
    return row.split(/\s+/).flatMap((part) => {
      if (part.startsWith('~')) {
        gap = Number(part.slice(1));
        return [];
      }
      const step = { term: part.replace(/^!/, ''), gap, negated: part.startsWith('!') };
      gap = 0;
      this.#addTerm(step.term);
      return [step];
    });
  }

  #addTerm(term: string): void {
    if (this.#terms.has(term)) return;
    this.#terms.add(term);
    for (const words of term.split('|').flatMap((choice) => this.#phrasesOf(choice))) {
      let node = this.#phrases;
      for (const word of words) {
        const child = node.next.get(word) ?? { terms: new Set(), next: new Map() };
        node.next.set(word, child);
        node = child;
        this.#words.add(word);
      }
      node.terms.add(term);
    }
  }

  #phrasesOf(entry: string): string[][] {
    if (entry === 'ADDRESS' || entry === 'IDENTIFIER') return [[placeholders[entry]]];
    if (!/^[A-Z_]+$/.test(entry)) {
      return expand(entry).map((phrase) => plainWords(fold(phrase.replaceAll('_', ' '))));
    }
    const concept = this.#vocabulary[entry];
    if (concept === undefined) throw new Error(`No concept is named ${entry}`);
    return concept.split(',').flatMap((member) => this.#phrasesOf(member.trim()));
  }
}

function occurs(row: Step[], { words, spans }: Sentence): boolean {
  if (!row.every(({ term, negated }) => negated || spans.has(term))) return false;
  let positions: Iterable<number> = spans.get(row[0]?.term ?? '')?.keys() ?? [];
  for (const { term, gap, negated } of row) {
    const starts = spans.get(term);
    const reached = new Set<number>();
    for (const position of positions) {
      const ends: number[] = [];
      for (let at = position; at <= position + gap; at++) {
        ends.push(...(starts?.get(at) ?? []));
        if (words[at] === '.') break;
      }
      if (!negated) for (const end of ends) reached.add(end);
      else if (ends.length === 0) reached.add(position);
    }
    if (reached.size === 0) return false;
    positions = reached;
  }
  return true;
}

export function matches({ all, unless }: Pattern, sentence: Sentence): boolean {
  return all.every((row) => occurs(row, sentence)) && !unless.some((row) => occurs(row, sentence));
}
