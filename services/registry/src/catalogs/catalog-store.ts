import { reservedNames } from '@toolyard/builtin-tools';
import type {
  SanitizedTool,
  SanitizerServiceDefinition,
  SanitizeToolsRequest,
  SkippedTool,
} from '@toolyard/contracts';
import type { CallContext, Client } from '@toolyard/rpc';
import type { Knex } from 'knex';
import { LRUCache } from 'lru-cache';
import { digestOf } from '../digest.ts';
import { fingerprintsJsonOf } from './tool-changes.ts';

/** What a server listed, under the label that it was registered with. */
interface ToolList {
  label: string;
  hash_label: boolean;
  tools_json: string;
  /** The tools that discovery left out. */
  skipped_json: string;
}

/** A sanitized list. Its id names its content, so it never changes. */
export interface Catalog {
  id: string;
  namespace: string;
  hash_label: boolean;
  tools: SanitizedTool[];
  skipped: SkippedTool[];
}

/** The request that led to shared work, without its signal or deadline: others may be waiting too. */
type Origin = Pick<CallContext, 'requestId' | 'traceparent'>;

const maxCachedCharacters = 128 * 2 ** 20;
// Far less than the time for which a catalog that no server uses is kept.
const trustStoredForMs = 5 * 60_000;
const sanitizeTimeoutMs = 120_000;
const reservedDigest = digestOf(...reservedNames).slice(0, 8);

const idOf = (rulesVersion: string, list: ToolList) =>
  digestOf(rulesVersion, list.label, String(list.hash_label), list.tools_json, list.skipped_json);

/** Sanitizes and stores each distinct list once, however many tenants have it. */
export class CatalogStore {
  readonly #db: Knex;
  readonly #sanitizer: Client<typeof SanitizerServiceDefinition>;
  #rulesVersion: string | undefined;

  // Both caches share one load among all who miss at once.
  readonly #catalogs = new LRUCache<string, Catalog>({
    maxSize: maxCachedCharacters,
    ignoreFetchAbort: true,
    fetchMethod: async (id, _stale, { options }) => {
      const row = await this.#db('registry.catalogs')
        .where({ id })
        .first<{ sanitized_json: string }>('sanitized_json');
      options.size = Math.min(row.sanitized_json.length, maxCachedCharacters / 4);
      return { ...(JSON.parse(row.sanitized_json) as Omit<Catalog, 'id'>), id };
    },
  });
  readonly #storedIds = new LRUCache<string, string, { list: ToolList; origin: Origin }>({
    max: 10_000,
    ttl: trustStoredForMs,
    ignoreFetchAbort: true,
    fetchMethod: async (id, _stale, { context: { list, origin } }) => {
      const stored = await this.#db('registry.catalogs').where({ id }).update({ used_at: this.#db.fn.now() });
      return stored ? id : this.#sanitizeAndInsert(list, origin);
    },
  });

  constructor(db: Knex, sanitizer: Client<typeof SanitizerServiceDefinition>) {
    this.#db = db;
    this.#sanitizer = sanitizer;
  }

  get(id: string): Promise<Catalog> {
    return this.#catalogs.forceFetch(id);
  }

  async store(list: ToolList, { requestId, traceparent }: Origin = {}): Promise<Catalog> {
    const id = idOf(this.#rulesVersion ?? (await this.askRulesVersion()), list);
    return this.get(
      await this.#storedIds.forceFetch(id, { context: { list, origin: { requestId, traceparent } } }),
    );
  }

  /** Sanitizes a stored list again, under today's rules and with any `changes`. */
  async remake(id: string, changes?: Partial<ToolList>): Promise<Catalog> {
    const list = await this.#db('registry.catalogs')
      .where({ id })
      .first<ToolList>('label', 'hash_label', 'tools_json', 'skipped_json');
    return this.store({ ...list, ...changes });
  }

  /** It also covers the built-ins' names, since a new one takes that name from partners' tools. */
  async askRulesVersion(signal?: AbortSignal): Promise<string> {
    return (await this.#sanitize({ hash_label: false, tools_json: '[]' }, { signal })).rules_version;
  }

  async #sanitize(
    { label, hash_label, tools_json }: Omit<SanitizeToolsRequest, 'reserved_names'>,
    context: CallContext,
  ) {
    const sanitized = await this.#sanitizer.sanitizeTools(
      { label, hash_label, tools_json, reserved_names: reservedNames },
      { ...context, deadline: Date.now() + sanitizeTimeoutMs },
    );
    this.#rulesVersion = `${sanitized.rules_version}+${reservedDigest}`;
    return { ...sanitized, rules_version: this.#rulesVersion };
  }

  async #sanitizeAndInsert(list: ToolList, origin: Origin) {
    const { rules_version, namespace, tools, skipped } = await this.#sanitize(list, origin);
    const id = idOf(rules_version, list);
    const sanitized_json = JSON.stringify({
      namespace,
      hash_label: list.hash_label,
      tools,
      skipped: [...skipped, ...(JSON.parse(list.skipped_json) as SkippedTool[])],
    });
    await this.#db('registry.catalogs')
      .insert({ id, rules_version, ...list, sanitized_json, fingerprints_json: fingerprintsJsonOf(tools) })
      .onConflict('id')
      .merge({ used_at: this.#db.fn.now() });
    return id;
  }
}
