import type { Schemas } from '@toolyard/partner-client';

export const hourMs = 3_600_000;

export interface Hour {
  startMs: number;
  /** The API leaves out an hour that had no call. */
  stats: Schemas['HourlyStats'] | undefined;
}

/** When the first of the last `count` hours began, the current one included. */
export const startOfLast = (count: number, nowMs: number): number =>
  (Math.floor(nowMs / hourMs) - count + 1) * hourMs;

export function everyHour(fromMs: number, count: number, stats: Schemas['HourlyStats'][]): Hour[] {
  const byStart = new Map(stats.map((row) => [Date.parse(row.hour), row]));
  return Array.from({ length: count }, (_, index) => {
    const startMs = fromMs + index * hourMs;
    return { startMs, stats: byStart.get(startMs) };
  });
}
