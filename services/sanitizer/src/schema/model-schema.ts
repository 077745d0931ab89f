import { isJsonObject, type Json, type JsonObject } from '@toolyard/json';
import type { Review } from '../review.ts';
import { reasonToHide } from '../text/literals.ts';
import { flattenRoot } from './flatten-root.ts';
import { holdings, restateIn2020 } from './keywords.ts';
import { createResolver } from './references.ts';

const maxPathLength = 120;

/**
 * The copy of a schema that a model sees. It is built from known keywords alone, so no text gets in unread.
 * With a `fault`, no model could call the tool.
 */
export function deriveModelSchema(
  original: JsonObject,
  review: Review,
): { modelSchema: JsonObject; fault?: string } {
  const resolve = createResolver(original);
  const definitionNames = new Map<Json, string>();
  const takenNames = new Set<string>();
  let fault: string | undefined;

  // Whatever a reference points to moves to `$defs`, so that taking out a property leaves none dangling.
  function define(target: Json, reference: Json | undefined): string {
    let name = definitionNames.get(target);
    if (name !== undefined) return name;
    const [given] = (typeof reference === 'string' && /(?<=[/#])[a-z][\w-]{0,63}$/i.exec(reference)) || [];
    name = given && !takenNames.has(given) && !reasonToHide(given) ? given : `_${definitionNames.size + 1}`;
    definitionNames.set(target, name);
    takenNames.add(name);
    return name;
  }

  function deriveKeyword(keyword: string, value: Json, path: string): Json | undefined {
    const place = `the ${keyword} of ${path || 'the schema'}`;
    const below = (step: string): string =>
      (path ? `${path}.${step}` : step).slice(-maxPathLength).toWellFormed();
    const holding = holdings.get(keyword);
    switch (holding) {
      case 'prose':
        return (typeof value === 'string' && review.prose(value, place)) || undefined;
      case 'number':
        return typeof value === 'number' || typeof value === 'bigint' ? value : undefined;
      case 'flag':
        return typeof value === 'boolean' ? value : undefined;
      case 'text':
        return typeof value === 'string' && review.allows(value, place) ? value : undefined;
      case 'literal':
        return review.allows(value, place) ? value : undefined;
      case 'literals': {
        const allowed = [value].flat().filter((member) => review.allows(member, `a value in ${place}`));
        return allowed.length > 0 ? allowed : undefined;
      }
      case 'schema':
        return derive(value, below(keyword));
      case 'schemas':
        return Array.isArray(value) && value.length > 0
          ? value.map((member) => derive(member, path))
          : undefined;
      case 'named schemas':
        return Object.fromEntries(
          Object.entries(isJsonObject(value) ? value : {})
            .filter(([name]) => review.allows(name, `a name in ${place}`))
            .map(([name, member]) => [name, member === true ? {} : derive(member, below(name))]),
        );
      case undefined:
        return undefined;
    }
  }

  function derive(schema: Json, path: string): Json {
    if (!isJsonObject(schema)) return typeof schema === 'boolean' ? schema : {};
    const derived: JsonObject = {};
    for (const [keyword, value] of Object.entries(restateIn2020(schema))) {
      const shown = deriveKeyword(keyword, value, path);
      if (shown !== undefined) derived[keyword] = shown;
    }
    const reason = reasonToHide(schema.required ?? null);
    if (reason) fault ??= `The name of a property that ${path || 'the schema'} requires ${reason}.`;
    const target = resolve(schema);
    if (target !== undefined) derived.$ref = `#/$defs/${define(target, schema.$ref)}`;
    return derived;
  }

  const modelSchema = derive(flattenRoot(original, resolve), '') as JsonObject;
  const definitions: JsonObject = {};
  // Deriving one definition may name more, which this loop then reaches.
  for (const [target, name] of definitionNames) definitions[name] = derive(target, name);
  if (definitionNames.size > 0) modelSchema.$defs = definitions;
  return { modelSchema, fault };
}
