// Weighs a tool's definition, the partner's policy and the tenant's settings into what is in force.
import type { CatalogTool, SanitizedTool, ServerTool } from '@toolyard/contracts';
import { canonicalJson } from '@toolyard/json';
import { deriveSafeguards, type Safeguards } from './safeguards.ts';
import { findMissingProperty, withoutProperties } from './schema-properties.ts';
import type { ToolSettings } from './tool-settings.ts';

interface Influences {
  server: { label: string; enable_tools: boolean };
  defaultTimeoutMs: number;
  own?: ToolSettings;
  policy?: ToolSettings;
  held?: Safeguards;
}

export interface SettledTool {
  /** As the partner sees it. */
  shown: ServerTool;
  /** As the executor and the orchestrator use it, if it is enabled. */
  callable: CatalogTool | undefined;
}

function notesOnSafeguards(tool: SanitizedTool, set: ToolSettings, derived: Safeguards, held: boolean) {
  const stated = held ? deriveSafeguards(tool) : derived;
  const notes = (['retry', 'approval'] as const)
    .filter((name) => set[name] === undefined && derived[name] !== stated[name])
    .map(
      (name) =>
        `Its definition now implies ${name} "${stated[name]}", but a background refresh keeps "${derived[name]}". Refresh the server to accept the change.`,
    );
  if (set.approval === undefined && !tool.read_only_hint && tool.destructive_hint === undefined) {
    notes.push(
      stated.approval === 'always'
        ? 'It states no destructiveHint and its name sounds destructive, so its calls wait for approval.'
        : 'It states neither readOnlyHint: true nor destructiveHint, so it counts as a write that needs no approval.',
    );
  }
  return notes;
}

export function settleTool(
  tool: SanitizedTool,
  { server, defaultTimeoutMs, own = {}, policy = {}, held }: Influences,
): SettledTool {
  const set = { ...policy, ...own };
  const derived = deriveSafeguards(tool, held);
  const notes = [...tool.notes, ...notesOnSafeguards(tool, set, derived, held !== undefined)];

  let approval = set.approval ?? derived.approval;
  const unmatchable =
    typeof approval === 'object' ? findMissingProperty(approval.when, tool.original_schema_json) : undefined;
  if (unmatchable !== undefined) {
    approval = 'always';
    notes.push(
      `Its approval rule names "${unmatchable}", which it does not have, so every call waits for approval.`,
    );
  }

  const bound = Object.keys(set.bind ?? {}).sort();
  const unbindable =
    bound.length > 0 ? findMissingProperty({ required: bound }, tool.original_schema_json) : undefined;
  if (unbindable !== undefined)
    notes.push(`It is disabled, because it does not have the bound argument "${unbindable}".`);

  const enabled =
    unbindable === undefined && policy.enabled !== false && (set.enabled ?? server.enable_tools);
  const { qualified_name } = tool;
  const inForce = {
    description: tool.description,
    retry: set.retry ?? derived.retry,
    timeout_ms: set.timeout_ms ?? defaultTimeoutMs,
    contexts: set.contexts ?? ['chat' as const, 'task' as const],
    expose_result: set.expose_result ?? false,
  };
  const shown: ServerTool = {
    ...inForce,
    name: tool.name,
    qualified_name,
    original_description: tool.original_description,
    enabled,
    approval_json: canonicalJson(approval),
    bind: set.bind ?? {},
    notes,
    settings_json: canonicalJson(own),
  };
  if (!enabled) return { shown, callable: undefined };

  const callable: CatalogTool = {
    ...inForce,
    name: qualified_name,
    input_schema_json:
      bound.length > 0 ? withoutProperties(tool.input_schema_json, bound) : tool.input_schema_json,
    original_schema_json: tool.original_schema_json,
    output_schema_json: tool.output_schema_json,
    source: 'mcp',
    server_label: server.label,
    server_tool_name: tool.name,
    approval_schema_json:
      approval === 'never' ? undefined : canonicalJson(approval === 'always' ? {} : approval.when),
    bound_arguments: bound,
  };
  return { shown, callable };
}
