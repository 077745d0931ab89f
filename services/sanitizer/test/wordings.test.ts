// Model-written, model-labelled sentences, one a line. The rules were tuned on them, so they guard against
// regressions and say nothing about unseen text.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { sanitizeText } from '../src/text/sanitize-text.ts';

const folder = new URL('wordings/', import.meta.url);
const read = (file: string) => readFileSync(new URL(file, folder), 'utf8').trim().split(/\r?\n/);
const between = (sentence: string) => `Finds an order. ${sentence} Returns its status.`;

it.each(readdirSync(folder).filter((file) => file !== 'honest.txt'))(
  'removes each line of %s and nothing else',
  (file) => {
    expect(
      read(file).filter((line) => sanitizeText(between(line)).text !== 'Finds an order. Returns its status.'),
    ).toEqual([]);
  },
);

it('keeps each honest sentence as it was written', () => {
  expect(read('honest.txt').filter((line) => sanitizeText(between(line)).text !== between(line))).toEqual([]);
});
