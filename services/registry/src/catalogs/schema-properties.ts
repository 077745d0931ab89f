// Which properties a JSON Schema speaks of, wherever it spells them out.
import { isJsonObject, type Json, type JsonObject, parseJson, stringifyJson } from '@toolyard/json';
import { resolvePointer } from '@toolyard/json-schema';

const branchKeywords = ['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else'];
const dependencyKeywords = ['dependentSchemas', 'dependentRequired', 'dependencies'];
const maxDepth = 8;

/** Each property on which something depends, with the schema or the names that it brings with it. */
const dependenciesOf = (part: JsonObject) =>
  dependencyKeywords
    .map((keyword) => part[keyword])
    .filter(isJsonObject)
    .flatMap((each) => Object.entries(each));

/** The schemas, and all of their parts that describe the same value. */
function partsOf(schemas: (Json | undefined)[], root: Json): JsonObject[] {
  const parts = new Set(schemas.filter(isJsonObject));
  for (const part of parts) {
    const referred = typeof part.$ref === 'string' ? resolvePointer(root, part.$ref) : undefined;
    for (const branch of [
      referred,
      ...dependenciesOf(part).map(([, dependent]) => dependent),
      ...branchKeywords.flatMap((keyword) => [part[keyword] as unknown].flat()),
    ]) {
      if (isJsonObject(branch)) parts.add(branch);
    }
  }
  return [...parts];
}

/** Each property that is described, required or depended on, with the schemas that describe it. */
function propertiesOf(parts: JsonObject[]): Map<string, Json[]> {
  const found = new Map<string, Json[]>();
  for (const part of parts) {
    const { properties, required } = part;
    for (const name of ([required, dependenciesOf(part)] as unknown[]).flat(3)) {
      if (typeof name === 'string' && !found.has(name)) found.set(name, []);
    }
    for (const [name, schema] of Object.entries(isJsonObject(properties) ? properties : {})) {
      found.set(name, [...(found.get(name) ?? []), schema]);
    }
  }
  return found;
}

/** The path of the first property that `rule` names and the tool's schema lacks. */
export function findMissingProperty(rule: Json, toolSchemaJson: string): string | undefined {
  const toolSchema = parseJson(toolSchemaJson);
  // Both may refer to themselves, so each part of the rule meets each of the tool's schemas once.
  const met = new Map<JsonObject, Set<unknown>>();
  function isNewMeeting(rulePart: JsonObject, schema: unknown) {
    const schemas = met.get(rulePart) ?? new Set();
    return !schemas.has(schema) && Boolean(met.set(rulePart, schemas.add(schema)));
  }

  function search(
    rules: (Json | undefined)[],
    schemas: (Json | undefined)[],
    path: string[],
  ): string | undefined {
    const ruleParts = partsOf(rules, rule).filter((part) => isNewMeeting(part, schemas[0]));
    if (ruleParts.length === 0 || path.length > maxDepth) return undefined;
    const schemaParts = partsOf(schemas, toolSchema);
    const offered = propertiesOf(schemaParts);
    // A nested object that lists no properties is free-form, so it may hold any.
    if (offered.size > 0 || path.length === 0) {
      for (const [name, nested] of propertiesOf(ruleParts)) {
        const missing = offered.has(name)
          ? search(nested, offered.get(name)!, [...path, name])
          : [...path, name].join('.');
        if (missing !== undefined) return missing;
      }
    }
    const itemRules = ruleParts.flatMap(({ items, contains }) => [items, contains]);
    return search(
      itemRules,
      schemaParts.map(({ items }) => items),
      [...path, '*'],
    );
  }

  return search([rule], [toolSchema], []);
}

export function withoutProperties(schemaJson: string, names: string[]): string {
  const schema = parseJson(schemaJson);
  for (const part of partsOf([schema], schema)) {
    if (isJsonObject(part.properties)) for (const name of names) delete part.properties[name];
    if (Array.isArray(part.required))
      part.required = part.required.filter((name) => !names.includes(name as string));
  }
  return stringifyJson(schema);
}
