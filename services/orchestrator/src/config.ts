import { setting } from '@toolyard/service-host';
import { z } from 'zod';

export const settings = z
  .object({
    TOOLYARD_MODEL: z
      .string()
      .regex(
        /^(dev|(openai|anthropic|google|openai-compatible):\S+)$/,
        'must be openai:NAME, anthropic:NAME, google:NAME, openai-compatible:NAME or dev',
      )
      .optional(),
    TOOLYARD_MODEL_BASE_URL: z
      .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
      .optional(),
    TOOLYARD_MODEL_API_KEY: z
      .string()
      .regex(/^[!-~]+$/, 'must be printable characters with no spaces')
      .optional(),
    TOOLYARD_MODEL_TIMEOUT_MS: setting.integer(60_000, { max: 3_600_000 }),
    TOOLYARD_MODEL_ATTEMPTS: setting.integer(4, { max: 10 }),
    TOOLYARD_MAX_MODEL_OUTPUT_LENGTH: setting.integer(1024 * 1024),
    TOOLYARD_MAX_MESSAGE_LENGTH: setting.integer(32_768),
    TOOLYARD_MAX_HISTORY_LENGTH: setting.integer(160_000, { min: 1000 }),
    TOOLYARD_MAX_SHOWN_RESULT_BYTES: setting.integer(32 * 1024, { min: 256 }),
    TOOLYARD_MAX_TURN_RESULTS_LENGTH: setting.integer(16 * 1024 * 1024, { max: 24 * 1024 * 1024 }),
    TOOLYARD_MAX_STEPS: setting.integer(12),
    TOOLYARD_MAX_CALLS_PER_STEP: setting.integer(64),
    TOOLYARD_MAX_OFFERED_TOOLS: setting.integer(128, { min: 16 }),
    TOOLYARD_MAX_OFFERED_BYTES: setting.integer(64 * 1024, { min: 8192 }),
    TOOLYARD_MAX_RUNNING_TURNS: setting.integer(512),
    TOOLYARD_MAX_QUEUED_TURNS: setting.integer(32),
  })
  .refine(
    (values) => values.TOOLYARD_MODEL_BASE_URL ?? !values.TOOLYARD_MODEL?.startsWith('openai-compatible:'),
    {
      path: ['TOOLYARD_MODEL_BASE_URL'],
      error: 'is required for an openai-compatible model',
    },
  );

export type Settings = z.output<typeof settings>;
