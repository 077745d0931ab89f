import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { httpClient, ok } from '@toolyard/testing/http';
import { freePort } from '@toolyard/testing/ports';
import { program } from '@toolyard/testing/processes';
import { until } from '@toolyard/testing/until';
import { expect, it, onTestFinished } from 'vitest';
import { scratchFolder, toolyard } from './command.ts';

const ports = async () => ({
  TOOLYARD_PORT: `${await freePort()}`,
  TOOLYARD_GRPC_PORT: `${await freePort()}`,
});

it('plays the demo, keeps its folder to itself, and plays it again there', async () => {
  const folder = await scratchFolder();
  const env = { ...(await ports()), DATABASE_URL: 'postgres://127.0.0.1:1/never-used' };
  const demo = spawn(process.execPath, [program, 'demo'], { cwd: folder, env });
  onTestFinished(() => void demo.kill('SIGKILL'));
  let output = '';
  for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (text) => (output += text));
  await until(() => output.includes('Ctrl-C') || demo.exitCode !== null, 90_000);

  expect(output).toMatch(/at Alder Kitchen\n[^]*Copper kettle[^]*at Birch Outdoors\n[^]*Camping kettle/);
  const api = httpClient(
    `http://127.0.0.1:${env.TOOLYARD_PORT}/api/v1/partner`,
    /KEY=(\S+)/.exec(output)![1],
  );
  for (const status of ['awaiting_approval', 'unknown']) {
    expect(ok(await api.get(`/invocations/?status=${status}`)).data).toHaveLength(1);
  }
  const pasted = await promisify(execFile)('sh', ['-c', / {2}KEY=[^]*\}'/.exec(output)![0]]);
  expect(pasted.stdout).toMatch(/storefront__search_products.*Cast-iron pan/s);

  const second = await toolyard(['demo', '--exit'], await ports(), folder);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('.toolyard-demo') });

  demo.kill('SIGINT');
  expect(await once(demo, 'exit')).toEqual([0, null]);
  const again = await toolyard(['demo', '--exit'], await ports(), folder);
  expect(again).toMatchObject({ code: 0, stdout: expect.stringContaining('search_products'), stderr: '' });
}, 150_000);
