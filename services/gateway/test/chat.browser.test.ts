import { fileURLToPath } from 'node:url';
import { launchBrowser } from '@toolyard/testing/chromium';
import { adminClient, createPartner, ok } from '@toolyard/testing/http';
import { listenOnLoopback } from '@toolyard/testing/loopback';
import { callThenReport } from '@toolyard/testing/model-server';
import { build } from 'esbuild';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { startWorld } from './world.ts';

const { platform, model, openShop, pauseMidReply } = await startWorld();
const browser = await launchBrowser();
afterAll(() => browser.close());

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL('page.ts', import.meta.url))],
  bundle: true,
  write: false,
  define: { api: JSON.stringify(`${platform.url}/api/v1/partner/tenants/shop-1/chat`) },
});

const patience = { timeout: 20_000 };

/** A shop whose site serves the page, and hands it `shopper.token`. */
async function openSite() {
  const site = await listenOnLoopback(({ url }, response) => {
    if (url === '/token') response.end(shopper.token);
    else if (url === '/page.js')
      response.setHeader('content-type', 'text/javascript').end(outputFiles[0]!.text);
    else response.setHeader('content-type', 'text/html').end('<body><script src="/page.js"></script>');
  });
  const shop = await openShop(undefined, { allowed_origins: [site.origin] });
  const shopper = { token: (await shop.signIn()).token };
  const page = await browser.newPage();
  onTestFinished(() => page.close().then(site.close));
  const shown = () => page.textContent('body');
  await page.goto(site.origin);
  await expect.poll(shown, patience).toContain('Nothing to resume');
  const say = (text: string) => page.evaluate(`say(${JSON.stringify(text)})`);
  return { ...shop, origin: site.origin, shopper, page, say, shown };
}

describe('a chat on a page of another origin', () => {
  it('calls a tool, shows text as it is written, and resumes after a reload', async () => {
    const { page, say, shown } = await openSite();
    model.script = callThenReport([['storefront__get_order']]);
    await say('Where is it?');
    await expect.poll(shown, patience).toContain('get_order at north');

    const finish = pauseMidReply();
    await say('Count');
    await expect.poll(shown, patience).toContain('One ');
    await page.reload();
    await expect.poll(shown, patience).toContain('One ');
    finish();
    await expect.poll(shown, patience).toContain('One two.');
  });

  it('can read why its token is refused, and goes on with a new one', async () => {
    const { tenant, shopper, signIn, say, shown } = await openSite();
    ok(await tenant.delete('/users/ana/'), 204);
    await say('Hello?');
    await expect.poll(shown, patience).toContain('invalid_key');
    shopper.token = (await signIn('bo')).token;
    model.script = () => 'Welcome.';
    await say('Hello?');
    await expect.poll(shown, patience).toContain('Welcome.');
  });

  it('starts no turn once only another partner lists its origin', async () => {
    const { partner, origin, say, shown } = await openSite();
    await createPartner(platform.url, { allowed_origins: [origin] });
    ok(await adminClient(platform.url).patch(`/partners/${partner.id}/`, { allowed_origins: [] }));
    const asked = model.requests.length;
    await say('Hello?');
    await expect.poll(shown, patience).toContain('Failed to fetch');
    expect(model.requests).toHaveLength(asked);
  });
});
