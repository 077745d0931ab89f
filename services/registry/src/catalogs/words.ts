const joint = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/u;

/**
 * The lower-cased words of prose or of a name, whether it is `snake_case`, `camelCase` or `HTTPClient2`.
 * A compound also counts whole, since `GitHub` is as often typed `github`.
 */
export function wordsOf(text: string): string[] {
  const words = text.normalize('NFKC').match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words
    .flatMap((word) => [...new Set([word, ...word.split(joint)])])
    .map((word) => word.toLowerCase());
}
