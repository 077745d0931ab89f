// Installs and builds whatever is missing, so that `npm start`, `npm test` and `npm pack` work in a fresh clone,
// and so does installing from a git URL. It is plain JavaScript because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { realpathSync, statSync } from 'node:fs';

const { npm_command, npm_config_local_prefix, npm_execpath, npm_lifecycle_event } = process.env;

const modifiedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function runQuietly(announcement, ...npmArguments) {
  console.error(announcement);
  // npm hands the flags of the command that ran this on to the next one.
  const command = [npm_execpath, ...npmArguments, '--no-global', '--no-dry-run'];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' });
  if (status === 0) return;
  console.error(stdout, stderr);
  process.exit(status ?? 1);
}

// `prepare` is the only script that npm runs when it installs from git. It also runs after an install in the
// checkout itself, which needs no build.
const followsOwnInstall =
  npm_lifecycle_event === 'prepare' &&
  !['pack', 'publish', 'link'].includes(npm_command) &&
  realpathSync(npm_config_local_prefix ?? '/') === realpathSync('.');

if (!followsOwnInstall) {
  if (modifiedAt('node_modules/.package-lock.json') < modifiedAt('package-lock.json')) {
    runQuietly('Installing…', 'ci', '--include=dev', '--ignore-scripts');
  }
  runQuietly('Building…', 'run', 'build');
}
