// Providers refuse a root that is anything but a plain object, and with it the whole request.
import { canonicalJson, isJsonObject, type Json, type JsonObject } from '@toolyard/json';
import type { Resolve } from './references.ts';

const maxNesting = 16;
const keptAtRoot = [
  'title',
  'description',
  'additionalProperties',
  'patternProperties',
  'dependentRequired',
  'dependencies',
  'minProperties',
  'maxProperties',
];

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

function either(variants: Json[]): Json {
  const distinct = [...new Map(variants.map((variant) => [canonicalJson(variant), variant])).values()];
  return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? {});
}

/**
 * One object with the properties of every branch, which requires only what all branches do. It may accept more
 * than the original, against which arguments are still validated, so its description names the choices.
 */
export function flattenRoot(root: JsonObject, resolve: Resolve): JsonObject {
  const flat: JsonObject = {};
  const certain = new Map<string, Json>();
  const possible = new Map<string, Json[]>();
  const choices: string[] = [];
  const visited = new Set<JsonObject>();

  /** Returns the properties that `schema` requires. */
  function collect(schema: Json | undefined, alwaysApplies: boolean, nesting: number): Set<string> {
    if (!isJsonObject(schema) || visited.has(schema) || nesting > maxNesting) return new Set();
    visited.add(schema);
    for (const keyword of alwaysApplies ? keptAtRoot : []) {
      if (schema[keyword] !== undefined) flat[keyword] ??= schema[keyword];
    }
    for (const [name, property] of Object.entries(isJsonObject(schema.properties) ? schema.properties : {})) {
      if (!possible.has(name)) possible.set(name, []);
      if (property !== false) possible.get(name)?.push(property);
      if (alwaysApplies && !certain.has(name) && isJsonObject(property) && Object.keys(property).length > 0) {
        certain.set(name, property);
      }
    }
    const required = new Set(listOf(schema.required).filter((name) => typeof name === 'string'));
    for (const part of [resolve(schema), ...listOf(schema.allOf)]) {
      for (const name of collect(part, alwaysApplies, nesting + 1)) required.add(name);
    }
    for (const branches of [listOf(schema.anyOf), listOf(schema.oneOf)]) {
      const needs = branches.map((branch) => collect(branch, false, nesting + 1));
      for (const name of needs[0] ?? []) if (needs.every((names) => names.has(name))) required.add(name);
      const extras = needs.map((names) => [...names].filter((name) => !required.has(name)).join(' and '));
      if (alwaysApplies && extras.length > 1 && extras.every(Boolean))
        choices.push(`Give ${extras.join(', or ')}.`);
    }
    for (const branch of [schema.then, schema.else]) collect(branch, false, nesting + 1);
    return required;
  }

  const required = [...collect(root, true, 0)];
  if (required.length > 0) flat.required = required;
  if (choices.length > 0)
    flat.description = [...choices, flat.description].filter((text) => typeof text === 'string').join(' ');
  const properties = [...possible]
    .filter(([, variants]) => variants.length > 0)
    .map(([name, variants]) => [name, certain.get(name) ?? either(variants)]);
  return { ...flat, type: 'object', properties: Object.fromEntries(properties) as JsonObject };
}
