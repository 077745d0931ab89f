import { isJsonObject, type Json } from '@toolyard/json';

const placeholder = '[redacted]';
const maxQuoteLength = 300;

// A shorter token also occurs by chance, as `text` or `id` would. It is removed only as a whole word, and
// never from what gives a result or a schema its shape.
const minDistinctLength = 7;
const structuralKeys = new Set([
  'type',
  'name',
  'mimeType',
  'required',
  'format',
  'pattern',
  '$ref',
  '$schema',
]);

/** The base64 characters that the token alone decides, wherever it starts in the encoded text. */
function base64Fragments(token: string, encoding: 'base64' | 'base64url'): string[] {
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.from(' '.repeat(offset) + token);
    return bytes.toString(encoding).slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}

const hex = (character: string): string => character.charCodeAt(0).toString(16);
const upperHex = (character: string): string => hex(character).toUpperCase();
const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

function jsonSpellings(token: string): string[] {
  const escaped = inJson(token);
  return [
    escaped,
    // As PHP, Gson and .NET write it.
    escaped.replaceAll('/', '\\/'),
    escaped.replace(/[<>&'=]/g, (character) => `\\u00${hex(character)}`),
    escaped.replace(/[<>&'+]/g, (character) => `\\u00${upperHex(character)}`),
  ];
}

function urlSpellings(token: string): string[] {
  const encoded = encodeURIComponent(token.toWellFormed());
  return [
    encoded,
    encoded.replace(/%../g, (escape) => escape.toLowerCase()),
    encoded.replaceAll('%2F', '/'),
    encoded.replace(/[!'()*]/g, (character) => `%${upperHex(character)}`),
    new URLSearchParams({ '': token }).toString().slice(1),
    // A URL that is itself a parameter, as on the way to a login page.
    encodeURIComponent(encoded),
  ];
}

/** As the templates of Go, .NET, Handlebars and Mustache write a bearer token's punctuation. */
function htmlSpellings(token: string): string[] {
  const entity = (character: string): string => `&#x${upperHex(character)};`;
  return [
    token.replaceAll('+', '&#43;'),
    ...[/\+/g, /=/g, /[/=]/g].map((escaped) => token.replace(escaped, entity)),
  ];
}

function spellingsOf(token: string): string[] {
  const json = jsonSpellings(token);
  const spellings = [token, ...json, ...json.map(inJson), ...urlSpellings(token), ...htmlSpellings(token)];
  if (token.length >= minDistinctLength) {
    spellings.push(...base64Fragments(token, 'base64'), ...base64Fragments(token, 'base64url'));
  }
  return [...new Set(spellings)].filter(Boolean);
}

/** Removes a token from what a server echoes. It works on parsed values, so it cannot break their JSON. */
export class Redactor {
  readonly #token: string;
  readonly #spellings: string[];
  readonly #distinct: boolean;
  readonly #numeric: boolean;

  constructor(token: string) {
    // HTTP drops the outer whitespace of a header, so this is what a server can echo.
    this.#token = token.trim();
    this.#spellings = spellingsOf(this.#token);
    this.#distinct = this.#token.length >= minDistinctLength;
    this.#numeric = this.#distinct && /^\d+$/.test(this.#token);
  }

  text(text: string): string {
    if (text.length < this.#token.length) return text;
    for (const spelling of this.#spellings) {
      if (!text.includes(spelling)) continue;
      const pattern = this.#distinct
        ? spelling
        : new RegExp(`(?<!\\w)${spelling.replace(/\W/g, '\\$&')}(?!\\w)`, 'g');
      text = text.replaceAll(pattern, placeholder);
    }
    return text;
  }

  /** A server's words, fit for an error message: one short line. Cutting comes last, or half a token could stay. */
  quote(text: string): string {
    const line = this.text(text)
      .replace(/[\s\p{C}]+/gu, ' ')
      .trim();
    return line.length > maxQuoteLength ? `${line.slice(0, maxQuoteLength).toWellFormed()}…` : line;
  }

  /** Changes `value` in place where it can. */
  json(value: Json): Json {
    if (typeof value === 'string') return this.text(value);
    if (typeof value !== 'object' || value === null) {
      return this.#numeric && String(value) === this.#token ? placeholder : value;
    }
    if (Array.isArray(value)) return value.map((item) => this.json(item));
    let keyHoldsToken = false;
    for (const key in value) {
      const member = value[key] ?? null;
      if (this.#distinct) keyHoldsToken ||= this.text(key) !== key;
      else if (structuralKeys.has(key) && !isJsonObject(member)) continue;
      value[key] = this.json(member);
    }
    if (!keyHoldsToken) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [this.text(key), member]));
  }
}
