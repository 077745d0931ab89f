// Tabs that remember whatever went wrong in them.
import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';

export interface Tab {
  page: Page;
  /** Console errors and uncaught exceptions. A test that provokes one takes it out. */
  errors: string[];
  /** Every URL that was asked for. */
  requests: string[];
}

export async function openTab(browser: Browser, options: BrowserContextOptions): Promise<Tab> {
  const page = await browser.newPage({
    viewport: { width: 1360, height: 860 },
    reducedMotion: 'reduce',
    ...options,
  });
  page.setDefaultTimeout(20_000);
  const tab: Tab = { page, errors: [], requests: [] };
  page.on('console', (message) => message.type() === 'error' && tab.errors.push(message.text()));
  page.on('pageerror', (error) => tab.errors.push(error.message));
  page.on('request', (request) => tab.requests.push(request.url()));
  return tab;
}

export async function untilLoaded(page: Page): Promise<void> {
  await page.locator('h1').waitFor();
  await page.locator('.skeleton, [aria-busy=true]').first().waitFor({ state: 'detached' });
}

/** What axe-core finds serious or critical on the page as it now is. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await untilLoaded(page);
  // Evaluated through the debugger, which the page's content security policy does not govern.
  const { violations } = await page.evaluate<axe.AxeResults>(
    `${axe.source}; axe.run({ resultTypes: ['violations'], preload: false })`,
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
