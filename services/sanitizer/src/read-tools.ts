// The first pass over a list: whatever can be told without compiling a schema or reading a description.
import type { SanitizedTool, SkippedTool } from '@toolyard/contracts';
import { canonicalJson, isJsonObject, parseJson, type Json, type JsonObject } from '@toolyard/json';
import { modelSafeName, qualify } from './names.ts';

export interface SchemaLimits {
  maxBytes: number;
  maxDepth: number;
}

export interface ListRequest {
  toolsJson: string;
  /** Device tools have none. */
  namespace: string | undefined;
  reservedNames: string[];
  limits: SchemaLimits;
}

export type ListedTool = Omit<SanitizedTool, 'description' | 'input_schema_json' | 'notes'> & {
  title: string;
};

const maxNameLength = 256;
// A few tens of milliseconds of work.
const batchLength = 16 * 1024;

const asObject = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
const asText = (value: Json | undefined): string => (typeof value === 'string' ? value.toWellFormed() : '');
const asFlag = (value: Json | undefined): boolean | undefined =>
  typeof value === 'boolean' ? value : undefined;

function isDeeperThan(levels: number, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((member) => isDeeperThan(levels - 1, member));
}

function findNameFault(name: string, isKept: boolean): string | undefined {
  if (name.trim() === '') return 'The tool has no name.';
  if (name.length > maxNameLength) return `The name is longer than ${maxNameLength} characters.`;
  if (/[\p{Cc}\ufffd]/u.test(name)) return 'The name holds a control character or broken Unicode.';
  return isKept && !modelSafeName.test(name) ? `The name must match ${modelSafeName.source}.` : undefined;
}

/** It only serves to flag results, so a bad one does not cost the partner the tool. */
function readOutputSchema(schema: Json | undefined, limits: SchemaLimits): string | undefined {
  if (!isJsonObject(schema) || isDeeperThan(limits.maxDepth, schema)) return undefined;
  const json = canonicalJson(schema);
  return Buffer.byteLength(json) <= limits.maxBytes ? json : undefined;
}

function readTool(
  tool: JsonObject,
  { namespace, reservedNames, limits }: ListRequest,
): ListedTool | SkippedTool {
  const name = asText(tool.name);
  const skip = (reason: string, detail: string): SkippedTool => ({
    name: name.slice(0, maxNameLength).replace(/[\p{Cc}\p{Cs}]/gu, '\ufffd'),
    reason,
    detail,
  });
  const nameFault = findNameFault(name, namespace === undefined);
  if (nameFault) return skip('invalid_name', nameFault);
  const reserved = reservedNames.find((reservedName) => reservedName.toLowerCase() === name.toLowerCase());
  if (reserved) return skip('reserved_name', `The name ${reserved} is the platform's own. Rename the tool.`);

  const schema = tool.inputSchema ?? {};
  if (isDeeperThan(limits.maxDepth, schema)) {
    return skip(
      'schema_too_large',
      `The schema is nested deeper than the limit of ${limits.maxDepth} levels.`,
    );
  }
  const schemaJson = canonicalJson(schema);
  const bytes = Buffer.byteLength(schemaJson);
  if (bytes > limits.maxBytes) {
    const limit = `${limits.maxBytes} bytes (${Math.round(limits.maxBytes / 1024)} KiB)`;
    return skip('schema_too_large', `The schema has ${bytes} bytes, more than the limit of ${limit}.`);
  }
  const annotations = asObject(tool.annotations);
  return {
    name,
    qualified_name: namespace === undefined ? name : qualify(namespace, name),
    title: asText(tool.title) || asText(annotations.title),
    original_description: asText(tool.description),
    original_schema_json: schemaJson,
    output_schema_json: readOutputSchema(tool.outputSchema, limits),
    read_only_hint: asFlag(annotations.readOnlyHint),
    destructive_hint: asFlag(annotations.destructiveHint),
    declared_retry: asText(asObject(tool._meta)['toolyard/retry']) || undefined,
  };
}

function parseList(json: string): Json[] | undefined {
  try {
    const list = parseJson(json);
    return Array.isArray(list) ? list : undefined;
  } catch {
    return undefined;
  }
}

/** Gives `undefined` if the text is not a JSON array. */
export function readTools(
  request: ListRequest,
): { batches: ListedTool[][]; skipped: SkippedTool[] } | undefined {
  const list = parseList(request.toolsJson);
  if (!list) return undefined;
  const batches: ListedTool[][] = [];
  const skipped: SkippedTool[] = [];
  const taken = new Set<string>();
  let room = 0;
  for (const entry of list) {
    const tool = readTool(asObject(entry), request);
    if ('reason' in tool) skipped.push(tool);
    else if (taken.has(tool.qualified_name)) {
      const detail = `An earlier tool in the list already has the qualified name ${tool.qualified_name}.`;
      skipped.push({ name: tool.name, reason: 'duplicate_name', detail });
    } else {
      taken.add(tool.qualified_name);
      if (room <= 0) {
        batches.push([]);
        room = batchLength;
      }
      batches.at(-1)?.push(tool);
      room -= Math.max(256, tool.original_description.length + tool.original_schema_json.length);
    }
  }
  return { batches, skipped };
}
