// Fails if proto/ would break a client that was built from an earlier commit: `npm run proto:breaking [-- REF]`.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const git = (...args: string[]) => execFileSync('git', args, { encoding: 'utf8' }).trim();
const exists = (revision: string) => spawnSync('git', ['rev-parse', '--verify', revision]).status === 0;

/** Where this work left the base branch. On that branch itself, the commit before. */
function findBase(): string | undefined {
  const branch = ['origin/main', 'main'].find(exists);
  const base = branch ? git('merge-base', 'HEAD', branch) : git('rev-parse', 'HEAD');
  const isUnchanged = base === git('rev-parse', 'HEAD') && !git('status', '--porcelain', '--', 'proto');
  return isUnchanged ? [`${base}^`].find(exists) : base;
}

function compareWith(commit: string): number {
  const earlier = mkdtempSync(path.join(tmpdir(), 'toolyard-proto-'));
  try {
    execFileSync('tar', ['-x', '-C', earlier], {
      input: execFileSync('git', ['archive', `${commit}:proto`]),
    });
    return spawnSync('buf', ['breaking', '--against', earlier], { stdio: 'inherit' }).status ?? 1;
  } finally {
    rmSync(earlier, { recursive: true });
  }
}

const base = process.argv[2] ?? findBase();
if (base && !exists(`${base}^{commit}`)) {
  console.error(`${base} is not a commit.`);
  process.exitCode = 1;
} else if (base && exists(`${base}:proto`)) {
  console.log(`Comparing proto/ with ${git('log', '-1', '--format=%h (%s)', base)}.`);
  process.exitCode = compareWith(base);
} else {
  console.log('There are no earlier contracts to compare with.');
}
