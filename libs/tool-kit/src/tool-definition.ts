import { type Json, type JsonObject, stringifyJson } from '@toolyard/json';
import type { Knex } from 'knex';

export interface ToolResult {
  content: { type: 'text'; text: string }[];
  structured_content?: Json;
}

/** Who a call is for. An argument never selects the account: the model writes the arguments. */
export interface CallIdentity {
  userId: string | undefined;
  /** The same on every attempt. */
  invocationId: string;
  /** Aborted when the tool's time is up. */
  signal: AbortSignal;
}

/** What the executor hands to a tool. */
export interface ExecutionContext extends CallIdentity {
  tenantId: string;
  /** For a `transactional` tool, the transaction that also records its receipt. */
  db: Knex;
  /** Tells the partner of an event, through `db`: a transaction that rolls back takes its events with it. */
  emit: (type: string, dataJson: string) => Promise<void>;
}

export interface ToolDefinition<Input = unknown, Context extends CallIdentity = ExecutionContext> {
  name: string;
  /** Recorded on each invocation. Change it whenever the parameters or their meaning change. */
  version: string;
  /** Groups related tools, such as `bookings`. */
  family: string;
  executionLocation: 'server' | 'device';
  description: string;
  /** Joins the system prompt of turns that offer the tool: when to use it, and what to avoid. */
  instruction?: string;
  /** A JSON Schema. */
  parameters: JsonObject;
  timeoutMs: number;
  retry: 'read-only' | 'transactional' | 'never';
  /** Off until a tenant's `builtins` turns it on. */
  optIn?: boolean;
  /** A call with no end user is refused with `user_required`. */
  requiresUser?: boolean;
  /** Refuses with `ServiceError(422, 'invalid_tool_arguments', …)`. */
  validate(input: unknown): Input;
  /** A ServiceError that it throws is the tool's own answer, and fails the invocation with `tool_error`. */
  execute(input: Input, context: Context): Promise<ToolResult>;
}

/** A result that programs read as data, and that models read as text. */
export function structuredResult(value: JsonObject): ToolResult {
  return { content: [{ type: 'text', text: stringifyJson(value) }], structured_content: value };
}
