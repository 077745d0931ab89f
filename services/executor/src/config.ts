import { egressSettings } from '@toolyard/egress';
import { callSettings } from '@toolyard/mcp-client';
import { drainSetting, setting } from '@toolyard/service-host';
import { z } from 'zod';

const mebibyte = 2 ** 20;
const longestTimer = { max: 2 ** 31 - 1 };

export const settings = z.object({
  ...egressSettings,
  ...callSettings,
  ...drainSetting,
  TOOLYARD_MAX_ARGUMENTS_BYTES: setting.integer(mebibyte),
  TOOLYARD_MAX_ATTEMPTS: setting.integer(3, { max: 10 }),
  TOOLYARD_MAX_OPEN_CALLS: setting.integer(10_000),
  TOOLYARD_MAX_OPEN_CALL_BYTES: setting.integer(128 * mebibyte),
  TOOLYARD_MAX_QUEUED_CALLS_PER_HOST: setting.integer(2048, { min: 0 }),
  TOOLYARD_QUEUE_TIMEOUT_MS: setting.integer(10_000, longestTimer),
  TOOLYARD_BREAKER_FAILURES: setting.integer(20),
  TOOLYARD_BREAKER_PAUSE_MS: setting.integer(2000),
  TOOLYARD_WAIT_TIMEOUT_MS: setting.integer(86_400_000, { max: 365 * 86_400_000 }),
  TOOLYARD_INVOCATION_LEASE_MS: setting.integer(10_000, { min: 500, ...longestTimer }),
  TOOLYARD_MAX_CONNECTED_SERVERS: setting.integer(50_000, { max: 10_000_000 }),
  TOOLYARD_IDLE_SERVER_MS: setting.integer(600_000, longestTimer),
});

export type Settings = z.output<typeof settings>;
