import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { createPartner, httpClient, ok } from '@toolyard/testing/http';
import { freePort } from '@toolyard/testing/ports';
import { startProcesses } from '@toolyard/testing/processes';
import { realServers } from '@toolyard/testing/real-servers';
import { adminKey } from '@toolyard/testing/settings';
import { startToolServer } from '@toolyard/testing/tool-server';
import { afterAll, describe, expect, it } from 'vitest';
import { scratchFolder, toolyard } from './command.ts';

const platform = await startProcesses();
const server = await startToolServer();
afterAll(() => platform.stop().then(() => server.close()));

const asAdmin = { TOOLYARD_URL: platform.url, TOOLYARD_ADMIN_KEY: adminKey };

describe('toolyard partner create', () => {
  it('prints a working key, and nothing else, on standard output', async () => {
    const { stdout } = await toolyard(
      [
        'partner',
        'create',
        'Acme',
        '--host',
        'a.example',
        '*.b.example',
        '--origin',
        'https://Shop.example/',
      ],
      asAdmin,
    );
    const me = ok(await httpClient(platform.url, stdout.trim()).get('/api/v1/partner/me/'));
    expect(me).toMatchObject({
      name: 'Acme',
      allowed_hosts: ['a.example', '*.b.example'],
      allowed_origins: ['https://shop.example'],
    });
  });

  it.each([
    ['no key', async () => ({ TOOLYARD_URL: platform.url }), 'TOOLYARD_ADMIN_KEY is required'],
    ['a wrong key', async () => ({ ...asAdmin, TOOLYARD_ADMIN_KEY: 'not-the-key-of-this-platform' }), 'key'],
    [
      'no platform',
      async () => ({ ...asAdmin, TOOLYARD_URL: `http://127.0.0.1:${await freePort()}` }),
      'No platform answers',
    ],
  ])('names the cause when there is %s', async (_, env, cause) => {
    const run = await toolyard(
      ['partner', 'create', 'Acme', '--host', 'a.example'],
      await env(),
      await scratchFolder(),
    );
    expect(run).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
  });
});

describe('toolyard import', () => {
  async function importFile(name: string, content: string, ...options: string[]) {
    const partner = await createPartner(platform.url);
    const file = path.join(await scratchFolder(), name);
    await writeFile(file, content);
    const run = await toolyard(['import', file, ...options], {
      TOOLYARD_URL: platform.url,
      TOOLYARD_PARTNER_KEY: partner.key,
    });
    return {
      ...run,
      refs: ok(await partner.get('/tenants/'))
        .data.map(({ ref }) => ref)
        .sort(),
    };
  }

  it("reads a spreadsheet's CSV, and lists the lines that failed without their tokens", async () => {
    const rows = [
      '\uFEFFOur merchants;;;',
      'Ref;Label;URL;Auth Token',
      `00123;Storefront;${server.url};token-north`,
      ';;;',
      'bad\u001b[2J;Storefront;https://unlisted.example/mcp;token-south',
    ];
    const { code, stdout, refs } = await importFile('Merchants.CSV', rows.join('\r\n'));
    expect({ code, refs }).toEqual({ code: 1, refs: ['00123'] });
    expect(stdout).toMatch(/^Line 5\b.*\nRegistered 1 of 2 lines; 1 failed\.\n$/);
    expect(stdout).not.toContain('token-south');
    expect(stdout).not.toContain('\u001b');
  });

  it("asks for the format when the file's name does not give it", async () => {
    const line = JSON.stringify({
      ref: 'a',
      label: 'Storefront',
      url: server.url,
      auth_token: 'token-north',
    });
    expect(await importFile('merchants.txt', line)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--format'),
      refs: [],
    });
    expect(await importFile('merchants.txt', line, '--format', 'jsonl')).toMatchObject({
      code: 0,
      refs: ['a'],
    });
  });
});

describe('toolyard serve', () => {
  const everything = realServers.filter(({ name }) => name.includes('server-everything'));

  it.each(everything)('registers and calls $name', async ({ start }) => {
    await using other = await start();
    const tenant = (await createPartner(platform.url)).tenant();
    ok(await tenant.register(other), 201);
    const { status, result } = ok(await tenant.invoke('echo', { message: 'Grüße' }));
    expect([status, result.content[0].text]).toEqual(['succeeded', 'Echo: Grüße']);
  });

  it('drains and exits cleanly on SIGTERM', async () => {
    const codes = await Promise.all(platform.all.map((each) => each.kill('SIGTERM')));
    expect(new Set(codes)).toEqual(new Set([0]));
  });
});
