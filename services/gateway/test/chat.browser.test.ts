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
  const shows = (text: string) =>
    expect.poll(() => page.textContent('body'), { timeout: 20_000 }).toContain(text);
  await page.goto(site.origin);
  await shows('Nothing to resume');
  const say = (text: string) => page.evaluate(`say(${JSON.stringify(text)})`);
  return { ...shop, origin: site.origin, shopper, page, say, shows };
}

describe('a chat on a page of another origin', () => {
  it('calls a tool, shows text as it is written, and resumes after a reload', async () => {
    const { page, say, shows } = await openSite();
    model.script = callThenReport([['storefront__get_order']]);
    await say('Where is it?');
    await shows('get_order at north');

    const finish = pauseMidReply();
    await say('Count');
    await shows('One ');
    await page.reload();
    await shows('One ');
    finish();
    await shows('One two.');
  });

  it('can read why its token is refused, and goes on with a new one', async () => {
    const { tenant, shopper, signIn, say, shows } = await openSite();
    ok(await tenant.delete('/users/ana/'), 204);
    await say('Hello?');
    await shows('invalid_key');
    shopper.token = (await signIn('bo')).token;
    model.script = () => 'Welcome.';
    await say('Hello?');
    await shows('Welcome.');
  });

  it('starts no turn once only another partner lists its origin', async () => {
    const { partner, origin, say, shows } = await openSite();
    await createPartner(platform.url, { allowed_origins: [origin] });
    ok(await adminClient(platform.url).patch(`/partners/${partner.id}/`, { allowed_origins: [] }));
    const asked = model.requests.length;
    await say('Hello?');
    await shows('Failed to fetch');
    expect(model.requests).toHaveLength(asked);
  });
});
