import { builtinTools } from '@toolyard/builtin-tools';
import type { CatalogTool } from '@toolyard/contracts';
import { canonicalJson } from '@toolyard/json';

const contexts = ['chat', 'task'] as const;
const definitions = [
  ...new Map(
    contexts.flatMap((context) => builtinTools[context].tools).map((tool) => [tool.name, tool]),
  ).values(),
];

export const builtinNames: string[] = definitions.map(({ name }) => name);

const catalogTools = definitions.map(
  ({ name, description, parameters, version, retry, timeoutMs }): CatalogTool => ({
    name,
    description,
    input_schema_json: canonicalJson(parameters),
    original_schema_json: canonicalJson(parameters),
    source: 'builtin',
    server_label: '',
    server_tool_name: '',
    version,
    retry,
    timeout_ms: timeoutMs,
    contexts: contexts.filter((context) => builtinTools[context].get(name)),
    bound_arguments: [],
    expose_result: false,
  }),
);

/** Whether each built-in is on, given those that a tenant has set. */
export function builtinSwitches(set: Record<string, boolean>): Record<string, boolean> {
  return Object.fromEntries(definitions.map(({ name, optIn }) => [name, set[name] ?? !optIn]));
}

export function enabledBuiltins(set: Record<string, boolean>): CatalogTool[] {
  const switches = builtinSwitches(set);
  return catalogTools.filter(({ name }) => switches[name]);
}
