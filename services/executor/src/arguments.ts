import type { CatalogTool } from '@toolyard/contracts';
import { isJsonObject, type Json, type JsonObject, parseJson } from '@toolyard/json';
import { type Owner, validate, type Verdict } from '@toolyard/json-schema';
import { ServiceError } from '@toolyard/service-error';
import { invalidArguments } from '@toolyard/tool-kit';
import { inputSchemaOf } from './input-schema.ts';

export function requireUser(tool: string, userId: string | null | undefined): string {
  if (userId) return userId;
  throw new ServiceError(422, 'user_required', `${tool} acts for an end user, so the call needs a user_id.`);
}

// Servers in Go and .NET match keys in any case, so `Customer_ID` would do for `customer_id` there.
export const foldCase = (name: string): string => name.toUpperCase().toLowerCase();

/** The arguments with each bound one set to the user's id, whatever the caller gave for it. */
export function bindArguments(
  tool: CatalogTool,
  given: JsonObject,
  userId: string | null | undefined,
): JsonObject {
  if (tool.bound_arguments.length === 0) return given;
  const user = requireUser(tool.name, userId);
  const { properties } = inputSchemaOf(tool);
  const bound = new Set(tool.bound_arguments.map(foldCase));
  const kept = Object.entries(given).filter(
    ([name]) => !bound.has(foldCase(name)) || Object.hasOwn(properties, name),
  );
  const filled = tool.bound_arguments.map((name) => [name, asDeclared(user, properties[name])]);
  return Object.fromEntries([...kept, ...filled]) as JsonObject;
}

/** A user's id is text, but a server may keep its customers by number. */
function asDeclared(userId: string, property: Json | undefined): Json {
  const types = typesOf(property);
  const numeric = !types.includes('string') && (types.includes('integer') || types.includes('number'));
  return numeric && /^(?:0|[1-9]\d*)$/.test(userId) ? parseJson(userId) : userId;
}

/** Python's generators write an optional value as a choice between its type and null. */
function typesOf(schema: Json | undefined): (Json | undefined)[] {
  if (!isJsonObject(schema)) return [];
  return [schema.type, [schema.anyOf, schema.oneOf].flat().flatMap(typesOf)].flat();
}

/** Throws `invalid_tool_arguments`. There is a promise to wait for only when the check needs a worker thread. */
export function checkArguments(schemaJson: string, value: JsonObject, owner: Owner): void | Promise<void> {
  const verdict = validate(schemaJson, value, owner);
  return verdict instanceof Promise ? verdict.then(assertValid) : assertValid(verdict);
}

function assertValid(verdict: Verdict): void {
  if (verdict.kind === 'valid') return;
  if (verdict.kind === 'invalid') throw invalidArguments(verdict.errors);
  const message = verdict.kind === 'timed_out' ? 'checking them ran out of time' : verdict.detail;
  throw invalidArguments([{ path: '', message }]);
}
