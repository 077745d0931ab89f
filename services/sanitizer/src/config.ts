import { setting } from '@toolyard/service-host';
import { z } from 'zod';

export const settings = z.object({
  TOOLYARD_MAX_SCHEMA_BYTES: setting.integer(256 * 1024),
  // Schemas are walked by recursion, here and wherever they are validated.
  TOOLYARD_MAX_SCHEMA_DEPTH: setting.integer(64, { max: 256 }),
});
export type Settings = z.output<typeof settings>;
