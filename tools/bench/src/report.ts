import type { Measurement, Spread } from './measure.ts';

export const figure = (value: number): string =>
  value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

export const withSpread = ({ median, min, max }: Spread): string =>
  `${figure(median)} (${figure(min)}–${figure(max)})`;

export const ratio = (value: number, baseline: number): string => `${(value / baseline).toFixed(2)}x`;

/** As Markdown, lined up for a terminal too. */
export function printTable(title: string, header: string[], rows: string[][]): void {
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column]!.length)));
  const line = (row: string[]) =>
    `| ${row.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`;
  const rule = widths.map((width) => '-'.repeat(width));
  console.log([`\n${title}\n`, ...[header, rule, ...rows].map(line)].join('\n'));
}

/** The first measurement is the baseline. */
export function printCosts(title: string, measurements: Measurement[]): void {
  const baseline = measurements[0]!.cpuMicros.median;
  printTable(
    title,
    ['', 'CPU, µs', 'Of the first row'],
    measurements.map(({ name, cpuMicros }) => [
      name,
      withSpread(cpuMicros),
      ratio(cpuMicros.median, baseline),
    ]),
  );
}
