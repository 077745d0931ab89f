// Runs a shell command with `TEST_DATABASE_URL` naming a throwaway PostgreSQL server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startPostgres } from './postgres-server.ts';

const server = await startPostgres();
const command = spawn(process.argv[2]!, {
  shell: true,
  stdio: 'inherit',
  env: { ...process.env, TEST_DATABASE_URL: server.url },
});
await once(command, 'exit');
await server.remove();
process.exitCode = command.exitCode ?? 1;
