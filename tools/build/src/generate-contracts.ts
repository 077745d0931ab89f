// Generates the TypeScript of every contract, and the descriptors that gRPC reflection serves.
import { execFileSync } from 'node:child_process';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';

const output = 'libs/contracts/src/generated';
const buf = (...args: string[]) =>
  execFileSync('node_modules/.bin/buf', args, { stdio: ['ignore', 'pipe', 'inherit'] });

// ts-proto would spell a value 'TURN_STATUS_QUEUED'. As 'queued' it reads the same in code, in tables and
// over HTTP, and nothing has to convert it. The wire carries numbers either way.
const enumMember = /^ {2}([A-Z_]+): "[A-Z_]+",$/gm;
const spell = (member: string) => (member === 'READ_ONLY' ? 'read-only' : member.toLowerCase());

buf('generate', ...process.argv.slice(2));
for (const name of await readdir(output, { recursive: true })) {
  if (!name.endsWith('.ts')) continue;
  const file = path.join(output, name);
  const source = await readFile(file, 'utf8');
  await writeFile(
    file,
    source.replace(enumMember, (_, member: string) => `  ${member}: "${spell(member)}",`),
  );
}
// Encoded sets, joined end to end, are one set.
const descriptors = ['.', 'node_modules/grpc-health-check/proto'].map((source) =>
  buf('build', source, '--as-file-descriptor-set', '--output', '-'),
);
await writeFile(`${output}/descriptors.binpb`, Buffer.concat(descriptors));
