const whole = new Intl.NumberFormat('en');

export const formatCount = (count: number): string => whole.format(count);

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export function formatDuration(ms: number | null): string {
  if (ms === null) return '–';
  if (ms < 1) return '<1 ms';
  return ms < 999.5 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}

const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });
const units = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function formatRelative(offsetMs: number): string {
  const [unit, size] = units.find(([, size]) => Math.abs(offsetMs) >= size) ?? [];
  return unit ? relative.format(Math.trunc(offsetMs / size!), unit) : 'just now';
}

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });

export const formatMoment = (time: string): string => moment.format(new Date(time));

/** `awaiting_approval` as "Awaiting approval". */
export const sentenceCase = (name: string): string =>
  name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
