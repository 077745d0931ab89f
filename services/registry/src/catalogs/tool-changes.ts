// How two catalogs differ, from a short fingerprint of each tool.
import type { SanitizedTool } from '@toolyard/contracts';
import type { ToolChanges } from '@toolyard/resources';
import type { Knex } from 'knex';
import { digestOf } from '../digest.ts';

/** They cover only what the partner wrote, so new sanitizing rules change none. */
export function fingerprintsJsonOf(tools: SanitizedTool[]): string {
  return JSON.stringify(
    tools.map((tool) => {
      const hints = JSON.stringify([tool.read_only_hint, tool.destructive_hint, tool.declared_retry]);
      return [tool.name, digestOf(tool.original_description, tool.original_schema_json, hints).slice(0, 16)];
    }),
  );
}

async function readFingerprints(db: Knex, id: string) {
  const row = await db('registry.catalogs')
    .where({ id })
    .first<{ json: string }>({ json: 'fingerprints_json' });
  return new Map(JSON.parse(row.json) as [string, string][]);
}

/** Undefined when both hold the same tools, as when a server lists them in another order. */
export async function compareCatalogs(
  db: Knex,
  beforeId: string,
  afterId: string,
): Promise<ToolChanges | undefined> {
  const before = await readFingerprints(db, beforeId);
  const after = await readFingerprints(db, afterId);
  const names = [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .sort();
  if (names.length === 0) return undefined;
  return {
    added: names.filter((name) => !before.has(name)),
    removed: names.filter((name) => !after.has(name)),
    changed: names.filter((name) => before.has(name) && after.has(name)),
  };
}
