// JSON in which a 64-bit id keeps its digits: an integer too large for a double is a bigint.

export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

// Node 20's JSON cannot read or write a number's source text, so such integers pass through it as marked
// strings. The mark is random and never leaves this module, so no input can imitate it.
const mark = `#${crypto.getRandomValues(new Uint32Array(4)).join('-')}#`;
const markedInteger = new RegExp(`"${mark}(-?\\d+)"`, 'g');
const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
// BigInt takes more than linear time to read or write digits, and no id is nearly this long.
const maxIntegerDigits = 1000;

/** Decimal types write an integer with a fraction of zeros. */
function markIfUnsafe(token: string): string {
  const digits = /^(-?\d+)(?:\.0+)?$/.exec(token)?.[1];
  return digits && !Number.isSafeInteger(Number(digits)) ? `"${mark}${digits}"` : token;
}

function reviveInteger(_key: string, value: unknown): unknown {
  if (typeof value !== 'string' || !value.startsWith(mark)) return value;
  if (value.length - mark.length > maxIntegerDigits) {
    throw new SyntaxError(`An integer has more than ${maxIntegerDigits} digits`);
  }
  return BigInt(value.slice(mark.length));
}

/** Throws a SyntaxError, as `JSON.parse` does. */
export function parseJson(text: string): Json {
  // Parsing first also proves that every string ends, which keeps the scan below linear.
  const value = JSON.parse(text) as Json;
  if (!holdsNumberFrom(2 ** 53, value)) return value;
  const marked = text.replace(stringOrNumber, markIfUnsafe);
  return marked === text ? value : (JSON.parse(marked, reviveInteger) as Json);
}

export function stringifyJson(value: unknown, { indent }: { indent?: number } = {}): string {
  try {
    return JSON.stringify(value, undefined, indent);
  } catch {
    // A replacer makes every call several times slower, so only a value that holds a bigint pays for one.
    return JSON.stringify(
      value,
      (_key, member: unknown) => (typeof member === 'bigint' ? `${mark}${member}` : member),
      indent,
    ).replace(markedInteger, '$1');
  }
}

/** The same bytes for equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return stringifyJson(sortKeys(value));
}

function sortKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortKeys);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, sortKeys(value[key])]),
  );
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A number such as 1e999 reads as Infinity, which would pass as a number and then be written as null. */
export function holdsInfinity(root: Json): boolean {
  return holdsNumberFrom(Infinity, root);
}

function holdsNumberFrom(magnitude: number, root: Json): boolean {
  const pending = [root];
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    if (typeof value === 'number' && Math.abs(value) >= magnitude) return true;
    if (typeof value !== 'object' || value === null) continue;
    for (const member of Array.isArray(value) ? value : Object.values(value))
      if (member && typeof member !== 'string') pending.push(member);
  }
  return false;
}
