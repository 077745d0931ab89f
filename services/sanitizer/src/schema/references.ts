import { isJsonObject, type Json, type JsonObject } from '@toolyard/json';
import { mapSubschemas, resolvePointer } from '@toolyard/json-schema';

/** What a schema's reference points to, if it has one that can be followed. */
export type Resolve = (schema: JsonObject) => Json | undefined;

/** Follows pointers, anchors and `$id`s within `root`. */
export function createResolver(root: JsonObject): Resolve {
  const byId = new Map<string, JsonObject>();
  const resourceOf = new Map<JsonObject, JsonObject>();
  const index = (schema: JsonObject, outer: JsonObject): null => {
    const { $id, $anchor = schema.$dynamicAnchor } = schema;
    const resource = typeof $id === 'string' && !$id.startsWith('#') ? schema : outer;
    resourceOf.set(schema, resource);
    if (typeof $id === 'string') byId.set($id.replace(/#$/, ''), schema);
    if (typeof $anchor === 'string') byId.set(`#${$anchor}`, schema);
    mapSubschemas(schema, (subschema) => index(subschema, resource));
    return null;
  };
  index(root, root);

  return (schema) => {
    const reference = schema.$ref ?? schema.$dynamicRef ?? schema.$recursiveRef;
    if (typeof reference !== 'string') return undefined;
    const [id, fragment = ''] = reference.split('#');
    if (/^[^/]/.test(fragment)) return byId.get(`#${fragment}`);
    const resource = id ? byId.get(id) : (resourceOf.get(schema) ?? root);
    return isJsonObject(resource) ? resolvePointer(resource, `#${fragment}`) : undefined;
  };
}
