// From 2026-07-28, an input property annotated `x-mcp-header` has its argument copied to a request header.
import { isJsonObject, parseJson, type Json, type JsonObject } from '@toolyard/json';

export interface HeaderBinding {
  header: string;
  /** Property names, from the root of the arguments. */
  path: string[];
}

const annotation = 'x-mcp-header';
const httpToken = /^[\w!#$%&'*+.^`|~-]{1,200}$/;
const bindableTypes = new Set<unknown>(['string', 'integer', 'boolean']);
const dataKeywords = new Set(['const', 'default', 'enum', 'example', 'examples', 'dependentRequired']);
const schemaMaps = new Set(['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions']);

function checkAnnotation(
  schema: JsonObject,
  path: string[] | undefined,
  headers: Set<string>,
): string | undefined {
  if (!path?.length) return `${annotation} is allowed only on a property reached through "properties" alone.`;
  const where = `The ${annotation} of "${path.join('.')}"`;
  const header = schema[annotation];
  if (typeof header !== 'string' || !httpToken.test(header)) return `${where} is not a valid header name.`;
  if (headers.has(header.toLowerCase())) return `${where} repeats "${header}"; case does not count.`;
  headers.add(header.toLowerCase());
  const types = [schema.type].flat().filter((type) => type !== 'null');
  const bindable = types.length > 0 && types.every((type) => bindableTypes.has(type));
  return bindable ? undefined : `${where} needs a property of type string, integer or boolean.`;
}

/** Reads a tool's original input schema. With a `problem`, a 2026 client must not offer the tool. */
export function findHeaderBindings(inputSchema: unknown): { bindings: HeaderBinding[]; problem?: string } {
  const bindings: HeaderBinding[] = [];
  const headers = new Set<string>();
  // A path is kept only while nothing but `properties` leads to the schema.
  const queue: { schema: unknown; path?: string[] | undefined }[] = [{ schema: inputSchema, path: [] }];
  for (const { schema, path } of queue) {
    if (Array.isArray(schema)) for (const item of schema) queue.push({ schema: item });
    if (!isJsonObject(schema)) continue;
    if (annotation in schema) {
      const problem = checkAnnotation(schema, path, headers);
      if (problem) return { bindings: [], problem };
      bindings.push({ header: `Mcp-Param-${schema[annotation] as string}`, path: path ?? [] });
    }
    for (const [keyword, value] of Object.entries(schema)) {
      if (typeof value !== 'object' || dataKeywords.has(keyword)) continue;
      if (!schemaMaps.has(keyword)) queue.push({ schema: value });
      else {
        for (const [name, child] of Object.entries(value ?? {})) {
          queue.push({ schema: child, path: keyword === 'properties' ? path?.concat(name) : undefined });
        }
      }
    }
  }
  return { bindings };
}

function encodeHeaderValue(value: string): string {
  const plain = /^[ -~]+$/.test(value) && value === value.trim() && !/^=\?base64\?.*\?=$/i.test(value);
  return plain ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

/** The headers by which a 2026 call can be routed without reading its body. */
export function routingHeaders(
  name: string,
  argumentsJson: string,
  bindings: HeaderBinding[] = [],
): string[] {
  const headers = ['mcp-name', encodeHeaderValue(name)];
  const root = bindings.length > 0 ? parseJson(argumentsJson) : null;
  for (const { header, path } of bindings) {
    const value = path.reduce<Json>(
      (parent, key) => (isJsonObject(parent) && Object.hasOwn(parent, key) ? (parent[key] ?? null) : null),
      root,
    );
    if (typeof value !== 'object') headers.push(header, encodeHeaderValue(String(value)));
  }
  return headers;
}
