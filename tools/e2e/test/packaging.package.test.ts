// Everything here starts from a fresh clone of the last commit, and installs from the npm registry.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { freePort } from '@toolyard/testing/ports';
import { afterAll, expect, it, vi } from 'vitest';

vi.setConfig({ testTimeout: 600_000 });
const root = await mkdtemp(path.join(tmpdir(), 'toolyard-package-'));
afterAll(() => rm(root, { recursive: true, force: true }));

// A user's shell has neither this checkout's programs nor what npm, nx and vitest tell the scripts that they run.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(npm_(?!config_(registry|cache)$)|NX_|VITEST|NODE_(ENV|PATH)|TOOLYARD_|INIT_CWD)/.test(name),
    ),
  ),
  PATH: process.env.PATH!.replaceAll(/[^:]*node_modules\/\.bin:/g, ''),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};

async function run(cwd, command, args, settings = {}) {
  return (await promisify(execFile)(command, args, { cwd, env: { ...env, ...settings } })).stdout;
}

async function clone(name) {
  await run(root, 'git', ['clone', '--quiet', process.cwd(), name]);
  return path.join(root, name);
}

async function install(source) {
  const project = await mkdtemp(path.join(root, 'project-'));
  await writeFile(path.join(project, 'package.json'), '{}');
  await run(project, 'npm', ['install', source]);
  return path.join(project, 'node_modules/.bin/toolyard');
}

async function expectDemoToRun(program) {
  const ports = { TOOLYARD_PORT: `${await freePort()}`, TOOLYARD_GRPC_PORT: `${await freePort()}` };
  const output = await run(await mkdtemp(path.join(root, 'demo-')), program, ['demo', '--exit'], ports);
  expect(output).toContain('Copper kettle');
  expect(output).toContain('Camping kettle');
}

it('packs the program, the console and the protos, and runs the demo once installed', async () => {
  const checkout = await clone('packed');
  await run(checkout, 'npm', ['ci']);
  expect(existsSync(path.join(checkout, 'dist')), 'an install builds nothing').toBe(false);

  const [{ filename, size, files }] = JSON.parse(await run(checkout, 'npm', ['pack', '--json']));
  const paths = files.map((file) => file.path);
  expect(paths).toEqual(
    expect.arrayContaining(['dist/console/index.html', 'proto/toolyard/executor/v1/executor.proto']),
  );
  const belongs = /^(dist\/.*(?<!\.map|\.ts)|proto\/.*\.proto|package\.json|README\.md|LICENSE)$/;
  expect(paths.filter((file) => !belongs.test(file))).toEqual([]);
  expect(size).toBeLessThan(1_000_000);
  await expectDemoToRun(await install(path.join(checkout, filename)));
});

it('runs the demo when installed from a git URL', async () => {
  await expectDemoToRun(await install(`git+${pathToFileURL(await clone('remote')).href}`));
});

it("runs the demo from what the Dockerfile's steps leave in the image", async () => {
  const checkout = await clone('context');
  const read = (name) => readFile(path.join(checkout, 'deploy', name), 'utf8');
  const admitted = [...(await read('Dockerfile.dockerignore')).matchAll(/^!(.*)/gm)].map(([, glob]) => glob);
  const [build, image] = [path.join(root, 'build'), path.join(root, 'image')];
  await Promise.all([mkdir(build), mkdir(image)]);
  const [, buildStage, imageStage] = (await read('Dockerfile')).split(/^FROM .*/m);

  for (const [, verb, rest] of buildStage.matchAll(/^(COPY|RUN) (.*)/gm)) {
    const sources = rest === '. .' ? admitted : rest.split(' ').slice(0, -1);
    if (verb === 'COPY') await run(checkout, 'sh', ['-c', `cp -R ${sources.join(' ')} "$0"`, build]);
    else await run(build, 'sh', ['-c', rest]);
  }
  for (const [, from, to] of imageStage.matchAll(/^COPY --from=build \/app\/(\S+) (\S+)/gm)) {
    await cp(path.join(build, from), path.join(image, to), { recursive: true, verbatimSymlinks: true });
  }
  await rm(build, { recursive: true });

  const nativeCode = (await readdir(image, { recursive: true })).filter((file) => file.endsWith('.node'));
  expect(nativeCode, 'the two stages have different C libraries').toEqual([]);
  await expectDemoToRun(path.join(image, 'dist/toolyard.js'));
});
