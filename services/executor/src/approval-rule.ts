import { isJsonObject, type Json, type JsonObject, parseJson } from '@toolyard/json';
import { mapSubschemas, type Owner, validate } from '@toolyard/json-schema';
import { foldCase } from './arguments.ts';

/** Whether the arguments need approval. They do whenever the rule cannot be trusted to decide. */
export async function matchesRule(ruleJson: string, value: JsonObject, owner: Owner): Promise<boolean> {
  if ((await validate(ruleJson, value, owner)).kind !== 'invalid') return true;
  // `{"amount": 1, "Amount": 900}` passes a rule on `amount`, and may be 900 to the server.
  const named = propertyNames(parseJson(ruleJson));
  const folded = new Set(Array.from(named, foldCase));
  return hasKey(value, (key) => !named.has(key) && folded.has(foldCase(key)));
}

function propertyNames(schema: Json, names = new Set<string>()): Set<string> {
  if (!isJsonObject(schema)) return names;
  const required = Array.isArray(schema.required) ? schema.required : [];
  for (const name of [...Object.keys(schema.properties ?? {}), ...required]) {
    if (typeof name === 'string') names.add(name);
  }
  mapSubschemas(schema, (subschema) => {
    propertyNames(subschema, names);
    return subschema;
  });
  return names;
}

function hasKey(value: Json, isWanted: (key: string) => boolean): boolean {
  if (Array.isArray(value)) return value.some((item) => hasKey(item, isWanted));
  return (
    isJsonObject(value) &&
    Object.entries(value).some(([key, member]) => isWanted(key) || hasKey(member, isWanted))
  );
}
