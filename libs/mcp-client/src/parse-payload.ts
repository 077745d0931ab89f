import { parseJson, type Json } from '@toolyard/json';

// Far above the 64 levels that a schema may have, so a cut schema is still refused for its depth, and far
// below what overflows the stack of anything that walks or writes the value.
const maxDepth = 256;
const stringOrBracket = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]/g;

function isTooDeep(value: Json | undefined, levelsLeft: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levelsLeft === 0) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some((item) =>
    isTooDeep(item, levelsLeft - 1),
  );
}

/** `text` must be valid JSON. */
function cutDeepValues(text: string): string {
  let kept = '';
  let keepFrom = 0;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(stringOrBracket)) {
    if ((token === '[' || token === '{') && ++depth === maxDepth + 1) {
      kept += `${text.slice(keepFrom, index)}"[cut: nested deeper than ${maxDepth} levels]"`;
    } else if ((token === ']' || token === '}') && --depth === maxDepth) keepFrom = index + 1;
  }
  return kept + text.slice(keepFrom);
}

/** A server's JSON with a notice in place of anything absurdly deep, or undefined if it is not JSON. */
export function parsePayload(text: string): Json | undefined {
  try {
    const value = parseJson(text);
    if (text.length <= 2 * maxDepth || !isTooDeep(value, maxDepth)) return value;
  } catch (error) {
    // A RangeError is the stack overflowing on valid JSON.
    if (!(error instanceof RangeError)) return undefined;
  }
  try {
    return parseJson(cutDeepValues(text));
  } catch {
    return undefined;
  }
}
