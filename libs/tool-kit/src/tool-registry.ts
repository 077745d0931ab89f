import type { JsonObject } from '@toolyard/json';
import type { CallIdentity, ExecutionContext, ToolDefinition } from './tool-definition.ts';

export interface FunctionDefinition {
  name: string;
  description: string;
  parameters: JsonObject;
}

/** An immutable set of tools, in order of name. It holds no credentials and no execution state. */
export class ToolRegistry<Context extends CallIdentity = ExecutionContext> {
  readonly tools: readonly ToolDefinition<unknown, Context>[];

  /** Throws if two tools share a name, in any case. */
  constructor(tools: readonly ToolDefinition<unknown, Context>[]) {
    const names = new Set<string>();
    for (const { name } of tools) {
      if (names.has(name.toLowerCase())) throw new Error(`Two tools are named ${name}`);
      names.add(name.toLowerCase());
    }
    const copies = tools.map((tool) => Object.freeze({ ...tool, parameters: frozenCopy(tool.parameters) }));
    this.tools = Object.freeze(copies.sort((a, b) => (a.name < b.name ? -1 : 1)));
    Object.freeze(this);
  }

  static merge<Context extends CallIdentity>(...registries: ToolRegistry<Context>[]): ToolRegistry<Context> {
    return new ToolRegistry(registries.flatMap(({ tools }) => tools));
  }

  get(name: string): ToolDefinition<unknown, Context> | undefined {
    return this.tools.find((tool) => tool.name === name);
  }

  /** The tools as a model is offered them. */
  functionDefinitions(): FunctionDefinition[] {
    return this.tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  }
}

function frozenCopy(schema: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(schema), (_key, value: unknown) => Object.freeze(value)) as JsonObject;
}
