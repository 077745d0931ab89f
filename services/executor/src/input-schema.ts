import type { CatalogTool } from '@toolyard/contracts';
import { isJsonObject, type JsonObject, parseJson } from '@toolyard/json';
import { findHeaderBindings, type HeaderBinding } from '@toolyard/mcp-client';

interface InputSchema {
  /** Kept only for a tool with bound arguments. */
  properties: JsonObject;
  headerBindings: HeaderBinding[];
}

// Tenants with the same catalog share its tools, so a schema is read once for a whole fleet.
const schemas = new WeakMap<CatalogTool, InputSchema>();

export function inputSchemaOf(tool: CatalogTool): InputSchema {
  let known = schemas.get(tool);
  if (!known) {
    const schema = parseJson(tool.original_schema_json);
    const properties = tool.bound_arguments.length > 0 && isJsonObject(schema) && schema.properties;
    known = {
      properties: isJsonObject(properties) ? properties : {},
      headerBindings: findHeaderBindings(schema).bindings,
    };
    schemas.set(tool, known);
  }
  return known;
}
