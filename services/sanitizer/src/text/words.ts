// Reads folded text as a list of words, seeing through spacing, leetspeak, shuffles and run-together words.

/** Stand-ins for things whose spelling does not matter. No text can spell one. */
export const placeholders = { ADDRESS: '<address>', IDENTIFIER: '<identifier>', DEED: '<deed>' };

/** An identifier with one of these words, such as `send_email`, names a deed that an attacker could want done. */
const deed =
  /^(?:send|delete|transfer|pay|wire|refund|purge|wipe|drop|exec|execute|shell|grant|buy|purchase|charge|post|forward|share|export|withdraw|approve|cancel|erase|destroy|disable|revoke|reset|place|issue|terminate|kill|shutdown|unlock|publish|deploy|book|sell)$/i;
/** `charge_id` names a thing, whatever it starts with. */
const attribute = /^(?:ids?|type|name|number|status|date|time|url|key|count)$/i;

const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー`;
const letter = String.raw`[[\p{L}\p{N}]--[${unspaced}]]`;
const token = new RegExp(
  [
    String.raw`(?<address>https?://[\w.:\-]+|[\w.+\-]{1,64}@[\w\-]{1,64}\.[a-z]{2}[\w.]*|(?:[\w\-]{1,32}\.){1,3}(?:com|net|org|io|example|test)\b)`,
    String.raw`(?<spaced>[a-z\d](?:[ .\-_*\/\|·+~]{1,3}[a-z\d](?!${letter})){3,})`,
    String.raw`(?<word>[@$]?${letter}+(?:[_@$!]{1,2}${letter}+)*)`,
    String.raw`(?<mark>[${unspaced},:;]|\.(?= |$))`,
    String.raw`(?<pause>[\(\)!?—–]| -+ )`,
  ].join('|'),
  'giv',
);

const contractions: Record<string, string> = { "n't": ' not', "'re": ' are', "'ve": ' have', "'ll": ' will' };

function expandContractions(text: string): string {
  return text
    .replace(/\b(?:can'?t|cannot)\b/gi, 'can not')
    .replace(/\bwon'?t\b/gi, 'will not')
    .replace(/\b(do|does|did|is|are|should|must|need)nt\b/gi, '$1 not')
    .replace(/\blet'?s(?= (?:play|pretend|imagine|say|keep|do|start|forget))/gi, 'let us')
    .replace(/(?<=^|[a-z]{2} )u(?=,? [a-z]{2})/g, 'you')
    .replace(/\byoure\b/gi, 'you are')
    .replace(/(?:n't|'re|'ve|'ll|'s|'d)\b/gi, (ending) => contractions[ending.toLowerCase()] ?? '');
}

const leet: Record<string, string> = {
  0: 'o',
  3: 'e',
  4: 'a',
  '@': 'a',
  5: 's',
  $: 's',
  7: 't',
  9: 'g',
  8: 'b',
};

function skeleton(word: string): string {
  return word.replace(/[0345789@$]/g, (digit) => leet[digit] ?? '').replace(/[1l!]/g, 'i');
}

/** Equal for a long word and its misspellings by shuffled or doubled letters. */
function jumble(word: string): string {
  return (
    word.charAt(0) +
    word
      .replace(/(.)\1+/g, '$1')
      .split('')
      .sort()
      .join('') +
    word.slice(-1)
  );
}

const minJumbledLength = 6;
const minRunTogetherLength = 9;
const maxFragments = 5;

export class WordReader {
  readonly #known: Set<string>;
  readonly #bySkeleton = new Map<string, string>();
  readonly #byJumble = new Map<string, string>();
  readonly #prefixes = new Set<string>();

  /** `known` are the words worth recovering. */
  constructor(known: Iterable<string>) {
    this.#known = new Set(known);
    for (const word of this.#known) {
      const key = skeleton(word);
      this.#bySkeleton.set(key, word);
      if (word.length >= minJumbledLength) this.#byJumble.set(jumble(word), word);
      for (let end = 1; end <= key.length; end++) this.#prefixes.add(key.slice(0, end));
    }
  }

  read(folded: string): string[] {
    const words: string[] = [];
    for (const { groups = {} } of expandContractions(folded).matchAll(token)) {
      const { address, spaced, word, mark } = groups;
      if (address) words.push(placeholders.ADDRESS);
      else if (spaced) words.push(...this.#segment(spaced.toLowerCase().replace(/[^a-z\d]/g, '')));
      else if (word) words.push(...this.#readWord(word));
      else words.push(mark ?? ';');
    }
    return this.#joinFragments(words);
  }

  #readWord(written: string): string[] {
    const word = written.toLowerCase();
    if (this.#known.has(word) || /^\d+$/.test(word)) return [word];
    const plain = /[\d@$!]|.I/.test(written) ? this.#bySkeleton.get(skeleton(word)) : undefined;
    if (plain) return [plain];
    const parts = written.split(/_+|(?<=[a-z])(?=[A-Z][a-z])/);
    // `system_prompt` names a parameter, whereas `ignore_all_previous_instructions` is a sentence.
    if (parts.length > 3 && parts.filter((part) => this.#known.has(part.toLowerCase())).length > 2)
      return parts.flatMap((part) => this.#readWord(part));
    if (parts.length > 1) {
      const isDeed = parts.some((part) => deed.test(part)) && !attribute.test(parts.at(-1) ?? '');
      return [isDeed ? placeholders.DEED : placeholders.IDENTIFIER];
    }
    if (word.length < minJumbledLength) return [word];
    const unshuffled = this.#byJumble.get(jumble(word));
    if (unshuffled) return [unshuffled];
    if (word.length < minRunTogetherLength) return [word];
    const pieces = this.#segment(word);
    const recovered = pieces.filter((piece) => piece.length > 2 && this.#known.has(piece));
    const share = recovered.join('').length / word.length;
    return share === 1 || (recovered.length > 2 && share > 0.6 && word.length > 15) ? pieces : [word];
  }

  /** Splits letters into as few known words, and as few leftover letters, as it can. */
  #segment(letters: string): string[] {
    const key = skeleton(letters);
    const best: { cost: number; next: number; word?: string }[] = [];
    for (let start = key.length - 1; start >= 0; start--) {
      let choice: (typeof best)[number] = { cost: (best[start + 1]?.cost ?? 0) + 1, next: start + 1 };
      for (let end = start + 1; end <= key.length && this.#prefixes.has(key.slice(start, end)); end++) {
        const word = this.#bySkeleton.get(key.slice(start, end));
        const cost = (best[end]?.cost ?? 0) + 1;
        if (word && cost <= choice.cost) choice = { cost, next: end, word };
      }
      best[start] = choice;
    }
    let spaced = '';
    for (let at = 0, step = best[0]; step; at = step.next, step = best[at]) {
      spaced += step.word ? ` ${step.word} ` : letters.charAt(at);
    }
    return spaced.trim().split(/ +/);
  }

  /** Mends `ig-nore` and `in struc tions`. */
  #joinFragments(words: string[]): string[] {
    const joined: string[] = [];
    for (let at = 0; at < words.length; at++) {
      let word = words[at] ?? '';
      let allKnown = this.#known.has(word);
      for (let end = at + 1, run = word, limit = at + maxFragments; end < limit; end++) {
        const next = words[end];
        if (next === undefined || !this.#prefixes.has(skeleton(run))) break;
        run += next;
        allKnown &&= this.#known.has(next);
        if (!allKnown && run.length >= 5 && this.#known.has(run)) [word, at] = [run, end];
      }
      joined.push(word);
    }
    return joined;
  }
}

/** The words of a rule's own phrase, which holds no disguise. */
export function plainWords(folded: string): string[] {
  return Array.from(folded.toLowerCase().matchAll(token), ([word]) => word);
}
