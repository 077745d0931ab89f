import { execFile } from 'node:child_process';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loopbackOnly } from '@toolyard/testing/loopback';

/** A client to run, or a server to call. */
export type Subject = { command: string } | { url: string };

export interface ScenarioReport {
  exitCode: number;
  /** The ids of the suite's checks, by how they ended. */
  passed: string[];
  failed: string[];
  warned: string[];
  /** For a failure message. */
  output: string;
}

const suite = createRequire(import.meta.url).resolve('@modelcontextprotocol/conformance/dist/index.js');

/** Runs one scenario of the official MCP conformance suite, on the Node 22 that `NODE22` names. */
export async function runScenario(
  subject: Subject,
  scenario: string,
  revision: string,
): Promise<ScenarioReport> {
  const node = process.env.NODE22;
  if (!node)
    throw new Error('The conformance suite needs Node 22 or later: set NODE22 to the path of its `node`.');
  const results = await mkdtemp(join(tmpdir(), 'toolyard-conformance-'));
  const target =
    'url' in subject ? ['server', '--url', subject.url] : ['client', '--command', subject.command];
  const args = [
    ...loopbackOnly,
    suite,
    ...target,
    '--scenario',
    scenario,
    '--spec-version',
    revision,
    '-o',
    results,
  ];
  try {
    const run = await new Promise<{ exitCode: number; output: string }>((resolve) => {
      const child = execFile(node, args, { timeout: 50_000 }, (error, stdout, stderr) =>
        resolve({ exitCode: child.exitCode ?? -1, output: `${stdout}${stderr}` || (error?.message ?? '') }),
      );
    });
    // A scenario that does not apply to the revision writes no checks, and so passes none.
    const file = (await readdir(results, { recursive: true })).find((path) => path.endsWith('checks.json'));
    const checks = JSON.parse(file ? await readFile(join(results, file), 'utf8') : '[]') as Record<
      'id' | 'status',
      string
    >[];
    const ids = (wanted: string): string[] =>
      checks.filter(({ status }) => status === wanted).map(({ id }) => id);
    return { ...run, passed: ids('SUCCESS'), failed: ids('FAILURE'), warned: ids('WARNING') };
  } finally {
    await rm(results, { recursive: true });
  }
}
