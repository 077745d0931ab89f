// The keywords that a model sees, by what they hold. Any other is dropped.
import { isJsonObject, type Json, type JsonObject } from '@toolyard/json';
import { modernizeKeywords } from '@toolyard/json-schema';

type Holding =
  'prose' | 'number' | 'flag' | 'text' | 'literal' | 'literals' | 'schema' | 'schemas' | 'named schemas';

const keywordsByHolding: Record<Holding, string> = {
  prose: 'title description',
  number: `minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems
    minContains maxContains minProperties maxProperties`,
  flag: 'uniqueItems deprecated readOnly writeOnly',
  text: 'format pattern contentEncoding contentMediaType',
  literal: 'type const default required dependentRequired',
  literals: 'enum',
  schema: 'items contains additionalProperties propertyNames not if then else',
  schemas: 'prefixItems allOf anyOf oneOf',
  'named schemas': 'properties patternProperties dependentSchemas',
};

export const holdings = new Map(
  Object.entries(keywordsByHolding).flatMap(([holding, keywords]) =>
    keywords.split(/\s+/).map((keyword) => [keyword, holding as Holding]),
  ),
);

/** Restates one schema's older keywords in 2020-12, the only dialect that every provider takes. */
export function restateIn2020(schema: JsonObject): JsonObject {
  const modern = modernizeKeywords(schema);
  if (Array.isArray(schema.items)) {
    modern.prefixItems = schema.items;
    modern.items = schema.additionalItems ?? {};
  }
  if (isJsonObject(schema.dependencies)) {
    const entries = Object.entries(schema.dependencies);
    const lists = entries.filter(([, needs]) => Array.isArray(needs));
    const schemas = entries.filter(([, needs]) => !Array.isArray(needs));
    if (lists.length > 0) modern.dependentRequired = Object.fromEntries(lists);
    if (schemas.length > 0) modern.dependentSchemas = Object.fromEntries(schemas);
  }
  // OpenAI refuses an object without `properties` and an array without `items`.
  const types: Json[] = [modern.type ?? []].flat();
  if (types.includes('object')) modern.properties ??= {};
  if (types.includes('array') && !isJsonObject(modern.items)) {
    if (modern.items === false)
      modern.maxItems ??= Array.isArray(modern.prefixItems) ? modern.prefixItems.length : 0;
    modern.items = {};
  }
  return modern;
}
