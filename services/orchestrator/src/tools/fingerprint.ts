import { isDeepStrictEqual } from 'node:util';
import { canonicalJson, isJsonObject, type Json, type JsonObject } from '@toolyard/json';
import { digestOf } from '../digest.ts';
import { restoreKeys } from './shape-schema.ts';
import type { Tool } from './tool.ts';

// A model that repeats a write makes up a fresh value for these, so they do not tell two writes apart.
const perRequestKey = /idempoten|^(nonce|(client[_-]?)?request[_-]?id|client[_-]?token)$/i;

/** Equal for two calls that would have the same effect. */
export function fingerprintOf(tool: Tool, written: JsonObject): string {
  const stated = restoreKeys(withoutDefaults(written, tool.definition.inputSchema as Json), tool.aliases);
  const entries = Object.entries(stated as JsonObject).filter(([key]) => !tool.boundArguments?.includes(key));
  const effect = entries.filter(([key]) => !perRequestKey.test(key));
  // With nothing beside it, `request_id` names the thing that is acted on.
  const subject = entries.filter(([key]) => /^request[_-]?id$/i.test(key));
  return digestOf(tool.name + canonicalJson(Object.fromEntries(effect.length > 0 ? effect : subject)));
}

/** A null, or a schema's default, says no more than leaving the argument out. */
function withoutDefaults(value: Json, schema: Json | undefined): Json {
  const member = (of: Json | undefined, key: string) => (isJsonObject(of) ? of[key] : undefined);
  if (Array.isArray(value)) return value.map((item) => withoutDefaults(item, member(schema, 'items')));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, given]) => {
      const property = member(member(schema, 'properties'), key);
      const isImplied = given === null || isDeepStrictEqual(given, member(property, 'default'));
      return isImplied ? [] : [[key, withoutDefaults(given, property)]];
    }),
  );
}
