import { LRUCache } from 'lru-cache';

/** Keyed by a schema's text. Compiled code is some twenty times its schema's size, hence the bound on both. */
export function createSchemaCache<T extends object>(create: (schemaJson: string) => T): LRUCache<string, T> {
  return new LRUCache<string, T>({
    max: 4000,
    maxSize: 4 * 1024 * 1024,
    sizeCalculation: (_entry, schemaJson) => schemaJson.length + 1,
    memoMethod: create,
  });
}
