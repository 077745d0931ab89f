import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type { Settings } from '../config.ts';
import type { Configuration } from './configurations.ts';
import type { Tool } from './tool.ts';

/** A configuration's tools, sorted into kinds once for all the turns that share it. */
interface Shelves {
  pinned: Tool[];
  others: Tool[];
  otherBytes: number;
  needUser: string[];
  /** Largest first. */
  bySize: Tool[];
}

const shelved = {
  withUser: new WeakMap<Configuration, Shelves>(),
  without: new WeakMap<Configuration, Shelves>(),
};
const bytesOf = (tools: Tool[]) => tools.reduce((sum, { bytes }) => sum + bytes, 0);

function shelve(configuration: Configuration, hasUser: boolean): Shelves {
  const cache = hasUser ? shelved.withUser : shelved.without;
  let shelves = cache.get(configuration);
  if (!shelves) {
    const all = [...configuration.tools.values()];
    const usable = all.filter(({ needsUser }) => hasUser || !needsUser);
    const others = usable.filter(({ pinned }) => !pinned);
    shelves = {
      pinned: usable.filter(({ pinned }) => pinned),
      others,
      otherBytes: bytesOf(others),
      needUser: all.flatMap((tool) =>
        !hasUser && tool.needsUser && tool.runsOn !== 'turn' ? tool.name : [],
      ),
      bySize: others.toSorted((a, b) => b.bytes - a.bytes),
    };
    cache.set(configuration, shelves);
  }
  return shelves;
}

/** The tools that one turn may call, and those of them that its model is shown. */
export class Toolbox {
  /** Whether the catalog is too large to offer whole. */
  readonly isPartial: boolean;
  readonly #configuration: Configuration;
  readonly #shelves: Shelves;
  readonly #pinned: Tool[];
  readonly #room: { tools: number; bytes: number };
  /** The most wanted first. */
  #chosen: Tool[] = [];

  constructor(configuration: Configuration, deviceTools: Tool[], hasUser: boolean, settings: Settings) {
    const roomBeside = (tools: Tool[]) => ({
      tools: settings.TOOLYARD_MAX_OFFERED_TOOLS - tools.length,
      bytes: settings.TOOLYARD_MAX_OFFERED_BYTES - bytesOf(tools),
    });
    const shelves = shelve(configuration, hasUser);
    const withSearch = [...shelves.pinned, ...deviceTools];
    const withoutSearch = withSearch.filter(({ name }) => name !== 'search_tools');
    const room = roomBeside(withoutSearch);
    this.isPartial = shelves.others.length > room.tools || shelves.otherBytes > room.bytes;
    this.#configuration = configuration;
    this.#shelves = shelves;
    this.#pinned = this.isPartial ? withSearch : withoutSearch;
    this.#room = roomBeside(this.#pinned);
    if (!this.isPartial) this.#chosen = shelves.others;
  }

  get chosenNames(): string[] {
    return this.#chosen.map(({ name }) => name);
  }

  /** A tool that is not on offer can be called all the same: the history may show it. */
  find(name: string): Tool | undefined {
    return this.#configuration.tools.get(name) ?? this.#pinned.find((tool) => tool.name === name);
  }

  /** Offers these too, dropping the longest offered if room runs out. Answers with those that are now on offer. */
  offer(names: string[]): Tool[] {
    const wanted = names
      .flatMap((name) => this.#configuration.tools.get(name) ?? [])
      .filter(({ name }) => !this.#shelves.needUser.includes(name));
    if (!this.isPartial) return wanted;
    let { tools, bytes } = this.#room;
    this.#chosen = [...new Set([...wanted, ...this.#chosen])].filter((tool) => {
      if (tool.pinned || tools < 1 || tool.bytes > bytes) return false;
      tools--;
      bytes -= tool.bytes;
      return true;
    });
    return wanted.filter((tool) => tool.pinned || this.#chosen.includes(tool));
  }

  /** Sorted by name, so that the same tools are the same bytes. */
  definitions(): LanguageModelV3FunctionTool[] {
    return [...this.#pinned, ...this.#chosen]
      .map((tool) => tool.definition)
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  systemPrompt(instructions: string | undefined): string {
    const aboutTools = this.#pinned.flatMap(({ instruction }) => instruction ?? []).join('\n');
    return [this.#configuration.prompt, aboutTools, instructions].filter(Boolean).join('\n\n');
  }

  warnings(): string[] {
    const { needUser, others, bySize } = this.#shelves;
    const tooLarge: string[] = [];
    for (const { name, bytes } of bySize) {
      if (bytes <= this.#room.bytes) break;
      tooLarge.push(name);
    }
    const list = (names: string[]) => names.slice(0, 10).join(', ') + (names.length > 10 ? ' and more' : '');
    return [
      this.isPartial &&
        `The catalog's ${others.length} tools were not all offered. The model could search for the rest.`,
      tooLarge.length > 0 && `Not offered, because the definition is too large: ${list(tooLarge)}.`,
      needUser.length > 0 && `Not offered, because the turn has no user: ${list(needUser)}.`,
    ].filter((warning) => warning !== false);
  }
}
