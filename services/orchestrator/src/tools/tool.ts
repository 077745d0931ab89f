import type { JSONSchema7, LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import { canonicalJson, type JsonObject, parseJson } from '@toolyard/json';
import type { Dialect } from '../model/providers.ts';
import { type Aliases, shapeSchema } from './shape-schema.ts';

/** A tool as a turn is accepted with it, and as it is stored. */
export interface ToolSpec {
  name: string;
  description: string;
  schemaJson: string;
  runsOn: 'server' | 'device' | 'turn';
  /** Offered however large the catalog is. */
  pinned?: boolean;
  writes?: boolean;
  exposed?: boolean;
  needsUser?: boolean;
  /** A built-in's version, and its lines for the system prompt. */
  version?: string;
  instruction?: string;
  boundArguments?: string[];
  /** What a device tool's arguments are validated against. */
  originalSchemaJson?: string;
}

export interface Tool extends ToolSpec {
  definition: LanguageModelV3FunctionTool;
  aliases: Aliases;
  /** What it adds to a request. */
  bytes: number;
}

const envelopeBytes = '{"type":"function","function":{"name":"","description":"","parameters":}},'.length;

export function prepareTool(spec: ToolSpec, dialect: Dialect): Tool {
  const { name, description, schemaJson } = spec;
  const { schema, aliases } = shapeSchema(parseJson(schemaJson) as JsonObject, dialect);
  const sorted = canonicalJson(schema);
  return {
    ...spec,
    definition: { type: 'function', name, description, inputSchema: JSON.parse(sorted) as JSONSchema7 },
    aliases,
    bytes: Buffer.byteLength(name + description + sorted) + envelopeBytes,
  };
}
