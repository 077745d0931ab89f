import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';

const programs = path.resolve('node_modules/.bin');
const script = path.resolve('tools/build/src/check-breaking.ts');

it('fails a change that breaks the contracts of the base branch or a given ref, and no other', () => {
  const cwd = mkdtempSync(path.join(tmpdir(), 'toolyard-test-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const options = {
    cwd,
    env: { PATH: `${programs}:${process.env.PATH}`, HOME: cwd },
    encoding: 'utf8',
  } as const;
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=', ...args], options);
  const check = (...args) => spawnSync('tsx', [script, ...args], options);
  function commit(fields?: string) {
    if (fields) writeFileSync(`${cwd}/proto/cart.proto`, `syntax = "proto3"; message Cart { ${fields} }`);
    git('add', '.');
    git('commit', '--quiet', '--message=Change');
  }

  git('init', '--quiet', '--initial-branch=main');
  cpSync('buf.yaml', `${cwd}/buf.yaml`);
  commit();
  mkdirSync(`${cwd}/proto`);
  commit('string id = 1;');
  expect(check()).toMatchObject({ status: 0, stdout: expect.stringContaining('no earlier contracts') });

  git('switch', '--quiet', '--create', 'work');
  commit('string id = 1; string note = 2;');
  commit('string id = 1; int32 size = 3;');
  expect(check()).toMatchObject({ status: 0, stdout: expect.stringContaining('Comparing') });
  expect(check('HEAD^').stdout).toContain('"note" on message "Cart" was deleted');
  commit('int32 size = 3;');
  expect(check().status).toBe(100);
  expect(check('no-such-ref')).toMatchObject({ status: 1, stderr: 'no-such-ref is not a commit.\n' });
});
