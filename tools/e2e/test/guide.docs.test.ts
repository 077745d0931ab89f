import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { openSampleShops, startStorefront } from '@toolyard/storefront';
import { freePort } from '@toolyard/testing/ports';
import { program, startProcesses } from '@toolyard/testing/processes';
import { adminKey } from '@toolyard/testing/settings';
import { expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from './command.ts';

const separator = '--- next snippet ---';

it('runs every snippet of the partner guide, and sees what each promises', async () => {
  const guide = await readFile('docs/partner-guide.md', 'utf8');
  const snippets = [...guide.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, language, code]) => ({
    language,
    code,
  }));
  expect(new Set(snippets.map(({ language }) => language))).toEqual(new Set(['sh', 'js']));

  const { alder, birch } = openSampleShops();
  const storefront = await startStorefront({ 'token-of-alder': alder, 'token-of-birch': birch });
  const platform = await startProcesses({ settings: { TOOLYARD_MODEL: 'dev' } });
  onTestFinished(() => platform.stop().then(() => storefront.close()));

  const steps = snippets.map(({ language, code }) =>
    language === 'sh' ? code : `(cd "$CHECKOUT" && node --input-type=module) <<'JS'\n${code}JS\n`,
  );
  const script = `set -euo pipefail\ntoolyard() { node "${program}" "$@"; }\n${steps.join(`echo '${separator}'\n`)}`;
  const { stdout } = await promisify(execFile)('bash', ['-c', script], {
    cwd: await scratchFolder(),
    env: {
      PATH: process.env.PATH,
      CHECKOUT: process.cwd(),
      TOOLYARD_URL: platform.url,
      TOOLYARD_ADMIN_KEY: adminKey,
      MCP_URL: storefront.url,
      ALDER_TOKEN: 'token-of-alder',
      BIRCH_TOKEN: 'token-of-birch',
      HOOK_URL: `http://127.0.0.1:${await freePort()}/hook`,
    },
  });

  const outputs = stdout.split(separator);
  for (const [index, { code }] of snippets.entries()) {
    for (const [, promised] of code.matchAll(/→ (.*)/g)) expect(outputs[index], code).toContain(promised);
  }
}, 120_000);
