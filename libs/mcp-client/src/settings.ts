import { z } from 'zod';

const mebibyte = 1024 * 1024;
// The upper bound is the longest delay that a timer can hold.
const limit = z.coerce
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1);

export const listSettings = {
  TOOLYARD_MAX_TOOLS: limit.default(2000),
  TOOLYARD_MAX_LIST_BYTES: limit.default(16 * mebibyte),
  TOOLYARD_MAX_LIST_PAGES: limit.default(500),
  TOOLYARD_LIST_TIMEOUT_MS: limit.default(30_000),
};

export const callSettings = {
  TOOLYARD_MAX_RESULT_BYTES: limit.default(4 * mebibyte),
};

export type ListLimits = Record<keyof typeof listSettings, number>;
export type CallLimits = Record<keyof typeof callSettings, number>;

export function formatBytes(bytes: number): string {
  return bytes % mebibyte === 0 ? `${bytes / mebibyte} MiB (${bytes} bytes)` : `${bytes} bytes`;
}
