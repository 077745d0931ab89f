import { styleText } from 'node:util';

// Controls, direction marks and line breaks. The two joiners are part of ordinary writing.
const unprintable = /(?![\u200c\u200d])[\p{C}\p{Zl}\p{Zp}]/gu;

/** Spells out whatever a terminal would obey or hide. The escapes are JSON's, so JSON keeps its meaning. */
export function printable(text: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(unprintable, (character) => character.split('').map(escape).join(''));
}

/** Printable, and styled if standard output shows colours. */
export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors()
    ? styleText(style, printable(text))
    : printable(text);
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
