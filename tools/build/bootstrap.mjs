// Installs and builds whatever is missing, so that `npm start` and `npm test` work in a fresh clone.
// It is plain JavaScript because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modifiedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function runQuietly(announcement, ...npmArguments) {
  console.error(announcement);
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [process.env.npm_execpath, ...npmArguments],
    {
      encoding: 'utf8',
    },
  );
  if (status === 0) return;
  console.error(stdout, stderr);
  process.exit(status ?? 1);
}

if (modifiedAt('node_modules/.package-lock.json') < modifiedAt('package-lock.json')) {
  runQuietly('Installing…', 'ci', '--include=dev', '--ignore-scripts');
}
runQuietly('Building…', 'run', 'build');
