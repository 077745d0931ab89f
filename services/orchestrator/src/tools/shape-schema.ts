// Fits the sanitizer's model schema to one provider. Arguments are still validated against the original.
import { hash } from 'node:crypto';
import { canonicalJson, isJsonObject, type Json, type JsonObject } from '@toolyard/json';
import { mapSubschemas } from '@toolyard/json-schema';
import type { Dialect } from '../model/providers.ts';

/** The original property keys, by the names that the model knows them by. */
export type Aliases = Map<string, string>;

// Each provider compiles patterns with an engine of its own, and one that it cannot compile fails the request.
// OpenAI has no lookaround and no \p{…}, and llama.cpp takes only the plainest.
const plainPattern = /^\^(?!.*(\(\?|\\[a-zA-Z\d])).*\$$/;

/** The keywords that can hold a 64-bit integer, and how a description says the same. */
const wordings = Object.entries({
  const: 'Must be',
  enum: 'Must be one of',
  default: 'Defaults to',
  minimum: 'At least',
  maximum: 'At most',
  exclusiveMinimum: 'More than',
  exclusiveMaximum: 'Less than',
  multipleOf: 'A multiple of',
});

export function shapeSchema(root: JsonObject, dialect: Dialect): { schema: JsonObject; aliases: Aliases } {
  const aliases: Aliases = new Map();

  // The hash keeps an alias apart from every real key, so it can be mapped back wherever it appears.
  function rename(key: string): string {
    if (dialect.propertyKey.test(key)) return key;
    const stem = key.replace(/\W+/g, '_').replace(/^[\d_]+|_+$/g, '');
    const alias = `${stem.slice(0, 54) || 'key'}_${hash('sha256', key).slice(0, 8)}`;
    aliases.set(alias, key);
    return alias;
  }
  const renameAll = (keys: Json) =>
    Array.isArray(keys) ? keys.map((key) => (typeof key === 'string' ? rename(key) : key)) : keys;

  function shape(original: JsonObject): JsonObject {
    const schema = mapSubschemas(original, shape);
    if (schema.required) schema.required = renameAll(schema.required);
    for (const keyword of ['properties', 'dependentSchemas', 'dependentRequired']) {
      const members = schema[keyword];
      if (!isJsonObject(members)) continue;
      schema[keyword] = Object.fromEntries(
        Object.entries(members).map(([key, member]) => [rename(key), renameAll(member)]),
      );
    }
    const { pattern, patternProperties } = schema;
    if (typeof pattern === 'string' && !plainPattern.test(pattern)) {
      moveToDescription(schema, 'pattern', `Must match /${pattern}/.`);
    }
    if (
      isJsonObject(patternProperties) &&
      !Object.keys(patternProperties).every((key) => plainPattern.test(key))
    ) {
      moveToDescription(schema, 'patternProperties', `Keys by pattern: ${canonicalJson(patternProperties)}.`);
      // It would now cover those keys too.
      delete schema.additionalProperties;
    }
    // A request's numbers travel as doubles. Only in text does such an integer keep its digits.
    for (const [keyword, words] of wordings) {
      if (holdsBigint(schema[keyword]))
        moveToDescription(schema, keyword, `${words} ${canonicalJson(schema[keyword])}.`);
    }
    return schema;
  }

  return { schema: shape(root), aliases };
}

function moveToDescription(schema: JsonObject, keyword: string, sentence: string) {
  const { description } = schema;
  delete schema[keyword];
  schema.description = typeof description === 'string' ? `${description} ${sentence}` : sentence;
}

function holdsBigint(value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'bigint';
  return Object.values(value).some(holdsBigint);
}

export function restoreKeys(value: Json, aliases: Aliases): Json {
  if (aliases.size === 0) return value;
  if (Array.isArray(value)) return value.map((item) => restoreKeys(item, aliases));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [aliases.get(key) ?? key, restoreKeys(member, aliases)]),
  );
}
