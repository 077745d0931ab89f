import { unescape } from 'node:querystring';
import { isJsonObject, type Json, type JsonObject } from '@toolyard/json';

const holdSchemas = new Set([
  'items',
  'prefixItems',
  'additionalItems',
  'unevaluatedItems',
  'contains',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
]);
const holdNamedSchemas = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  '$defs',
  'definitions',
]);

/**
 * A copy of `schema` with each direct subschema replaced. Keywords are told by their position, so a property
 * named `items` is not taken for one.
 */
export function mapSubschemas(
  schema: JsonObject,
  replace: (subschema: JsonObject, keyword: string, key?: string) => Json,
): JsonObject {
  const mapKeyword = (keyword: string, value: Json): Json => {
    const map = (member: Json, key?: string): Json =>
      isJsonObject(member) ? replace(member, keyword, key) : member;
    if (holdSchemas.has(keyword)) {
      return Array.isArray(value) ? value.map((member, index) => map(member, String(index))) : map(value);
    }
    if (!holdNamedSchemas.has(keyword) || !isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, map(member, key)]));
  };
  return Object.fromEntries(
    Object.entries(schema).map(([keyword, value]) => [keyword, mapKeyword(keyword, value)]),
  );
}

/** What a reference such as `#/$defs/address` points to. Any other kind of reference gives `undefined`. */
export function resolvePointer(root: Json, reference: string): Json | undefined {
  const [base, ...steps] = reference.split('/');
  if (base !== '#') return undefined;
  if (reference === '#/') return root;
  let target: Json | undefined = root;
  for (const step of steps) {
    const key = unescape(step).replaceAll('~1', '/').replaceAll('~0', '~');
    if (Array.isArray(target)) target = target[Number(key)];
    else target = isJsonObject(target) && Object.hasOwn(target, key) ? target[key] : undefined;
  }
  return target;
}
