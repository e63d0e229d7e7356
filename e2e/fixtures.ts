import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { test as base, expect } from '@playwright/test';
import { serve } from '../test/cli';
import { createScratch } from '../test/scratch';

export { expect };

export const test = base.extend({
  /** One real console for each worker, with its own data folder. */
  app: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const scratch = createScratch();
      const home = join(scratch.folder, 'home');
      const app = {
        home,
        server: await serve(home),
        async restart(signal) {
          const code = await app.server.stop(signal);
          app.server = await serve(home);
          return code;
        },
      };
      await use(app);
      await app.server.stop();
      scratch.remove();
    },
    { scope: 'worker', timeout: 120_000 },
  ],

  /** Any error in the browser fails the test: a script's, the CSP's, or React Flow's. */
  page: async ({ page }, use) => {
    const errors = [];
    page.on('pageerror', ({ message }) => errors.push(message));
    page.on('console', (message) => {
      if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
        errors.push(message.text());
    });
    if (process.env.SLOW_NETWORK) await slowDown(page);
    await use(page);
    expect(errors).toEqual([]);
  },
});

/** Uneven delays also make answers arrive out of order. */
function slowDown(page) {
  return page.context().route(/_rsc=|\/api\//, async (route) => {
    await sleep(200 + Math.random() * 800);
    await route.fallback();
  });
}

export function exportFile(content, name = 'export.json') {
  return {
    name,
    mimeType: 'application/json',
    buffer: Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)),
  };
}

/** Imports through the UI, and returns the path of the catalog's overview. */
export async function importCatalog(page, app, name, records) {
  await page.goto(`${app.server.url}/catalogs`);
  await page.getByLabel('Export files').setInputFiles(exportFile(records));
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByRole('button', { name: 'Import and scan' }).click();
  await expect(page.getByRole('link', { name: 'Open the inbox' })).toBeVisible();
  return new URL(page.url()).pathname;
}

export const rowsOf = (page) => page.locator('[data-finding]');
export const attributesOf = (locator, name) =>
  locator.evaluateAll((elements, key) => elements.map((element) => element.getAttribute(key)), name);
export const litLinksOf = (page) => page.locator('[data-link][data-state=lit]');

/** Holds back the requests that match, until the function that it returns is called. */
export async function hold(page, pattern) {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(pattern, (route) => released.then(() => route.fallback()));
  return release;
}
