import { hash } from 'node:crypto';

/** A number in [0, 1) that depends only on its arguments, so a seed fixes every choice in whatever order it is made. */
export function chance(seed: number, ...subject: (string | number)[]): number {
  return hash('sha256', [seed, ...subject].join(), 'buffer').readUInt32BE() / 2 ** 32;
}
