// Bundles the command line, and each `*.worker.ts` as `workers/NAME.js`, which source finds as `#workers/NAME`.
import { chmod, copyFile, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';

const { values, positionals } = parseArgs({
  options: { clean: { type: 'boolean' } },
  allowPositionals: true,
});
const [outdir = 'dist'] = positionals;

async function findWorkers(folder: string): Promise<{ in: string; out: string }[]> {
  const files = await readdir(folder, { recursive: true });
  return files
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => ({ in: path.join(folder, file), out: `workers/${path.basename(file, '.worker.ts')}` }));
}

for (const folder of values.clean ? ['chunks', 'workers'] : []) {
  await rm(path.join(outdir, folder), { recursive: true, force: true });
}
await build({
  entryPoints: [
    { in: 'tools/cli/src/main.ts', out: 'toolyard' },
    ...(await findWorkers('libs')),
    ...(await findWorkers('services')),
  ],
  outdir,
  bundle: true,
  // A process loads only the services that it runs.
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
});
await chmod(path.join(outdir, 'toolyard.js'), 0o755);
await copyFile('libs/contracts/src/generated/descriptors.binpb', path.join(outdir, 'descriptors.binpb'));
