import type { CatalogTool } from '@toolyard/contracts';
import MiniSearch from 'minisearch';
import { inSlices } from '../in-slices.ts';
import { english, type Language, languageOf, termsOf } from './search-terms.ts';

// A query may be a shopper's whole message. Its beginning says what it is about.
const maxQueryLength = 4000;
const textbookBm25 = { k: 1.2, b: 0.75, d: 0 };

/** BM25 over the names and descriptions of one catalog's tools. */
export class SearchIndex {
  readonly #languages = new Set<Language>([english]);
  readonly #index = new MiniSearch<{ id: number; terms: string }>({
    fields: ['terms'],
    tokenize: (terms) => terms.split(' '),
    processTerm: (term) => term,
  });

  private constructor(readonly tools: CatalogTool[]) {}

  static async build(tools: CatalogTool[]): Promise<SearchIndex> {
    const built = new SearchIndex(tools);
    await inSlices(tools.entries(), ([id, { name, server_tool_name, server_label, description }]) => {
      const language = languageOf(description);
      built.#languages.add(language);
      // Names are mostly English, whatever the language of the description.
      const terms = [
        ...termsOf(`${server_label} ${server_tool_name || name}`, english),
        ...termsOf(description, language),
      ];
      built.#index.add({ id, terms: terms.join(' ') });
    });
    return built;
  }

  /** The tools that match any word, best first. A query that is a tool's name finds that tool first. */
  search(query: string): CatalogTool[] {
    const terms = termsOf(query.slice(0, maxQueryLength), ...this.#languages);
    const ranked = this.#index
      .search(terms.join(' '), { bm25: textbookBm25 })
      // MiniSearch multiplies BM25 by the number of matched terms, which lets a long query's filler outvote its subject.
      .map(({ id, score, queryTerms }) => ({ id: id as number, score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .map(({ id }) => this.tools[id]!);
    const named = this.tools.find(({ name }) => name === query);
    return named ? [named, ...ranked.filter((tool) => tool !== named)] : ranked;
  }
}
