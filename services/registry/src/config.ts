import { egressSettings } from '@toolyard/egress';
import { setting } from '@toolyard/service-host';
import { z } from 'zod';

const keyFormat =
  'must be comma-separated base64 32-byte keys, newest first (`openssl rand -base64 32` makes one)';
const encryptionKey = z
  .string()
  .regex(/^[\w+/-]{43}=?$/, keyFormat)
  .transform((text) => Buffer.from(text, 'base64'));

export const settings = z.object({
  ...egressSettings,
  TOOLYARD_ENCRYPTION_KEYS: setting
    .list(encryptionKey)
    .refine((keys) => keys.length > 0, `is required, and ${keyFormat}`),
  TOOLYARD_TOOL_TIMEOUT_MS: setting.integer(30_000),
  TOOLYARD_MAX_TOOL_TIMEOUT_MS: setting.integer(300_000),
  TOOLYARD_MAX_SERVERS_PER_TENANT: setting.integer(100),
  TOOLYARD_MAX_POLICIES_PER_PARTNER: setting.integer(10_000),
  TOOLYARD_REFRESH_INTERVAL_MS: setting.integer(6 * 3_600_000),
  TOOLYARD_DISCOVERIES_PER_HOST: setting.integer(16),
  TOOLYARD_MAX_IMPORT_LINES: setting.integer(100_000),
  TOOLYARD_MAX_IMPORT_BYTES: setting.integer(64 * 2 ** 20),
  TOOLYARD_MAX_WEBHOOKS_PER_PARTNER: setting.integer(20),
  TOOLYARD_WEBHOOK_TIMEOUT_MS: setting.integer(15_000),
  TOOLYARD_HISTORY_DAYS: setting.integer(400),
});

export type Settings = z.output<typeof settings>;
