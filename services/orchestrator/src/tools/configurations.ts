// The prompt and the tool definitions that turns are accepted with. A whole fleet shares one stored copy.
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { builtinTools, turnTools } from '@toolyard/builtin-tools';
import { stringifyJson } from '@toolyard/json';
import type { Catalog } from '@toolyard/registry-cache';
import type { Knex } from 'knex';
import { LRUCache } from 'lru-cache';
import { digestOf } from '../digest.ts';
import { dialectOf } from '../model/providers.ts';
import { chatPrompt } from '../prompts/chat.ts';
import { taskPrompt } from '../prompts/task.ts';
import { prepareTool, type Tool, type ToolSpec } from './tool.ts';

export type Context = 'chat' | 'task';

interface Body {
  model: string;
  prompt: string;
  tools: ToolSpec[];
}

export interface Configuration {
  digest: string;
  prompt: string;
  tools: ReadonlyMap<string, Tool>;
}

/** The columns by which a turn refers to its configuration. */
export interface Accepted {
  model: string;
  prompt_version: string;
  configuration: string;
}

const prompts = { chat: chatPrompt, task: taskPrompt };
// A row in use is touched well within the day after which the sweep takes it.
const touchEveryMs = 3_600_000;
const maxCachedBytes = 64 * 1024 * 1024;
const toolsPerSlice = 100;

export class Configurations {
  readonly #db: Knex;
  readonly #stored = new LRUCache<string, Promise<Accepted>>({ max: 20_000, ttl: touchEveryMs });
  readonly #loaded: LRUCache<string, Configuration>;

  constructor(db: Knex) {
    this.#db = db;
    this.#loaded = new LRUCache({
      maxSize: maxCachedBytes,
      sizeCalculation: ({ tools }) =>
        Math.min(
          [...tools.values()].reduce((sum, { bytes }) => sum + bytes + 500, 1),
          maxCachedBytes / 2,
        ),
      ignoreFetchAbort: true,
      fetchMethod: (digest) => this.#read(digest),
    });
  }

  /** Makes sure that today's configuration for this catalog is stored. */
  accept(model: string, catalog: Catalog, context: Context): Promise<Accepted> {
    const key = `${model} ${context} ${catalog.digest}`;
    let accepted = this.#stored.get(key);
    if (!accepted) {
      accepted = this.#store(model, catalog, context);
      this.#stored.set(key, accepted);
      accepted.catch(() => this.#stored.delete(key));
    }
    return accepted;
  }

  async load(digest: string): Promise<Configuration> {
    return this.#loaded.get(digest) ?? this.#loaded.forceFetch(digest);
  }

  /** Removes those that no turn can need any more. */
  async sweep(): Promise<void> {
    await this.#db.raw(`
      delete from orchestrator.configurations where digest = any(array(
        select digest from orchestrator.configurations
        where used_at < now() - interval '1 day' and digest not in (
          select configuration from orchestrator.turns where status in ('queued', 'running', 'waiting'))
        limit 1000
      )) and used_at < now() - interval '1 day'`);
  }

  async #store(model: string, catalog: Catalog, context: Context): Promise<Accepted> {
    const { text: prompt, version } = prompts[context];
    const body = JSON.stringify({ model, prompt, tools: specsOf(catalog, context) } satisfies Body);
    const digest = digestOf(body);
    await this.#db('orchestrator.configurations')
      .insert({ digest, body_json: body })
      .onConflict('digest')
      .merge({ used_at: this.#db.fn.now() });
    return { model, prompt_version: version, configuration: digest };
  }

  async #read(digest: string): Promise<Configuration> {
    const [json] = await this.#db('orchestrator.configurations')
      .where({ digest })
      .pluck<string[]>('body_json');
    const { model, prompt, tools: specs } = JSON.parse(json!) as Body;
    const tools = new Map<string, Tool>();
    for (const spec of specs) {
      tools.set(spec.name, prepareTool(spec, dialectOf(model)));
      if (tools.size % toolsPerSlice === 0) await yieldToOthers();
    }
    return { digest, prompt, tools };
  }
}

function specsOf(catalog: Catalog, context: Context): ToolSpec[] {
  const listed = [...catalog.tools.values()]
    .filter(({ contexts }) => contexts.includes(context))
    .map((tool): ToolSpec => {
      const builtin = tool.source === 'builtin' ? builtinTools[context].get(tool.name) : undefined;
      return {
        name: tool.name,
        description: tool.description,
        schemaJson: tool.input_schema_json,
        runsOn: 'server',
        pinned: tool.source === 'builtin',
        writes: tool.retry !== 'read-only',
        exposed: tool.expose_result,
        needsUser: tool.bound_arguments.length > 0 || builtin?.requiresUser,
        version: tool.version,
        instruction: builtin?.instruction,
        boundArguments: tool.bound_arguments,
      };
    });
  const own = turnTools[context].tools.map(
    ({ name, description, parameters, instruction, requiresUser }): ToolSpec => ({
      name,
      description,
      schemaJson: stringifyJson(parameters),
      runsOn: 'turn',
      pinned: true,
      needsUser: requiresUser,
      instruction,
    }),
  );
  return [...listed, ...own];
}
