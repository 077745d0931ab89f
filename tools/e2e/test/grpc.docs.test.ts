import { execFile } from 'node:child_process';
import { readFile, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { openSampleShops, startStorefront } from '@toolyard/storefront';
import { createPartner, ok } from '@toolyard/testing/http';
import { startProcesses } from '@toolyard/testing/processes';
import { callerToken } from '@toolyard/testing/settings';
import { afterAll, expect, it } from 'vitest';
import { scratchFolder } from './command.ts';

const storefront = await startStorefront({ 'token-of-alder': openSampleShops().alder });
const platform = await startProcesses({ split: false, settings: { TOOLYARD_MODEL: 'dev' } });
afterAll(() => platform.stop().then(() => storefront.close()));
const partner = await createPartner(platform.url);
ok(await partner.tenant('alder').register(storefront, { auth_token: 'token-of-alder' }), 201);

const env = {
  PATH: process.env.PATH,
  GRPC_ADDRESS: platform.all[0].grpcAddress,
  CALLER_TOKEN: callerToken,
  PARTNER_ID: partner.id,
};
const page = await readFile('docs/grpc.md', 'utf8');
const snippets = [...page.matchAll(/^```(sh|ts)\n(.*?)^```$/gms)].map(([, language, code]) => ({
  language,
  code,
}));

it.each(snippets)(
  'runs $language snippet %$ of docs/grpc.md, and sees what it promises',
  async ({ language, code }) => {
    const cwd = await scratchFolder();
    for (const name of ['node_modules', 'proto']) await symlink(path.resolve(name), path.join(cwd, name));
    await writeFile(path.join(cwd, 'snippet.mts'), code);
    const script =
      language === 'sh'
        ? code
        : `node_modules/.bin/tsx --tsconfig ${path.resolve('tsconfig.json')} snippet.mts`;
    // grpcurl's exit code is the call's status, and some snippets show a failure.
    const { stdout } = await promisify(execFile)('bash', ['-c', `exec 2>&1\n${script}\ntrue`], { cwd, env });

    const promises = [...code.matchAll(/→ (.*)/g)].map(([, promised]) => promised);
    expect(promises).not.toEqual([]);
    for (const promised of promises) expect(stdout).toContain(promised);
  },
);
