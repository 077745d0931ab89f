import { canonicalJson, type Json, type JsonObject } from '@toolyard/json';
import { mapSubschemas } from './subschemas.ts';

const exclusiveBounds = { exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' };

/** Restates one schema's draft-04 and OpenAPI habits in standard keywords. It accepts the same values. */
export function modernizeKeywords(schema: JsonObject): JsonObject {
  const { nullable, ...modern } = schema;
  for (const [exclusive, inclusive] of Object.entries(exclusiveBounds)) {
    if (typeof schema[exclusive] !== 'boolean') continue;
    delete modern[exclusive];
    if (!schema[exclusive] || schema[inclusive] === undefined) continue;
    modern[exclusive] = schema[inclusive];
    delete modern[inclusive];
  }
  if (nullable === true && schema.type) modern.type = [schema.type, 'null'].flat();
  // Generators write `required: null` for an empty list, and `required: false` on an optional property.
  if (schema.required === null || typeof schema.required === 'boolean') delete modern.required;
  if (schema.properties === null) delete modern.properties;
  for (const keyword of ['type', 'required', 'enum']) {
    const list = modern[keyword];
    if (Array.isArray(list)) modern[keyword] = distinct(list);
  }
  return modern;
}

export function distinct(values: Json[]): Json[] {
  return [...new Map(values.map((value) => [canonicalJson(value), value])).values()];
}

// None of these decides whether a value is valid, so a malformed one must not cost a partner the tool. Ajv
// would also refuse `id`, and answer with a promise under `$async`.
const ignored = [
  '$schema',
  '$async',
  '$comment',
  'id',
  'title',
  'description',
  'default',
  'examples',
  'deprecated',
  'readOnly',
  'writeOnly',
  'discriminator',
];

/** The schema as Ajv should see it. Without references an `$id` serves nothing, and could only clash. */
export function normalize(schema: JsonObject, hasReferences: boolean): JsonObject {
  const normal = mapSubschemas(modernizeKeywords(schema), (subschema) => normalize(subschema, hasReferences));
  for (const keyword of ignored) delete normal[keyword];
  if (!hasReferences || typeof normal.$id !== 'string' || normal.$id.startsWith('#/')) delete normal.$id;
  return normal;
}
