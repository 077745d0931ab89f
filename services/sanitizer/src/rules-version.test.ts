import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { rulesVersion } from './rules-version.ts';

it('changes with the code that shapes an answer', () => {
  const own = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /(?<!\.test|^rules-version|^service|^config)\.ts$/.test(file));
  const borrowed = ['compile', 'normalize', 'subschemas'].map(
    (name) => `../../../libs/json-schema/src/${name}.ts`,
  );
  const hash = createHash('sha256');
  for (const file of [...own.sort(), ...borrowed]) {
    hash.update(readFileSync(new URL(file, import.meta.url), 'utf8').replace(/\s+/g, ' '));
  }
  const digest = hash.digest('hex').slice(0, 12);
  expect(rulesVersion, `Stored output is keyed by rulesVersion: set it to '${digest}'`).toBe(digest);
});
