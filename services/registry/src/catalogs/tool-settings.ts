import { canonicalJson, isJsonObject, type Json, parseJson, stringifyJson } from '@toolyard/json';
import { findSchemaFault } from '@toolyard/json-schema';
import { invalidRequest } from '@toolyard/service-error';
import { z } from 'zod';
import { parseJsonField, parseRequest, text, wholeNumber } from '../requests.ts';
import { retryPolicies } from './safeguards.ts';

const maxSettingsLength = 64 * 1024;

const rule = z.custom<Json>((value) => isJsonObject(value) || typeof value === 'boolean');

// zod drops this one key in silence, which would leave the argument in the model's hands.
const bind = z
  .unknown()
  .refine((value) => !isJsonObject(value) || !Object.hasOwn(value, '__proto__'), 'must not name __proto__')
  .pipe(z.record(text(200), z.literal('user_id', 'must be user_id')));

const settingsSchema = (maxTimeoutMs: number) =>
  z.strictObject({
    enabled: z.boolean('must be true or false').nullish(),
    retry: z.enum(retryPolicies, `must be one of ${retryPolicies.join(', ')}`).nullish(),
    approval: z
      .union(
        [z.enum(['always', 'never']), z.strictObject({ when: rule })],
        'must be always, never or {"when": <JSON Schema>}',
      )
      .nullish(),
    timeout_ms: wholeNumber(1, maxTimeoutMs).nullish(),
    contexts: z
      .array(z.enum(['chat', 'task'], 'must be chat or task'))
      .transform((contexts) => [...new Set(contexts)].sort())
      .nullish(),
    bind: bind.nullish(),
    expose_result: z.boolean('must be true or false').nullish(),
  });

/** A null clears its setting. */
type SettingsPatch = z.output<ReturnType<typeof settingsSchema>>;
export type ToolSettings = { [Name in keyof SettingsPatch]: NonNullable<SettingsPatch[Name]> };

export async function parseSettingsPatch(
  json: string,
  maxTimeoutMs: number,
  partnerId: string,
): Promise<SettingsPatch> {
  if (json.length > maxSettingsLength)
    throw invalidRequest('settings', `must be at most ${maxSettingsLength} characters of JSON`);
  const patch = parseRequest(settingsSchema(maxTimeoutMs), parseJsonField('settings', json));
  if (isJsonObject(patch.approval)) {
    const fault = await findSchemaFault(stringifyJson(patch.approval.when), partnerId);
    if (fault) throw invalidRequest('approval.when', `is not a usable JSON Schema (${fault})`);
  }
  return patch;
}

export function applyPatch(settings: ToolSettings, patch: SettingsPatch): ToolSettings {
  return Object.fromEntries(Object.entries({ ...settings, ...patch }).filter(([, value]) => value !== null));
}

// Values by tool name are stored as pairs, since a name may be any text, `__proto__` included.
export function readByTool<Value>(json: string): Map<string, Value> {
  return new Map(parseJson(json) as [string, Value][]);
}

export function writeByTool(values: ReadonlyMap<string, object>): string {
  return canonicalJson([...values].filter(([, value]) => Object.keys(value).length > 0));
}
