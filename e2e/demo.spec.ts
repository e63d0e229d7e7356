import { readFileSync } from 'node:fs';
import { serve } from '../test/cli';
import { createScratch } from '../test/scratch';
import { expect, exportFile, test } from './fixtures';

test('a first start opens on the scanned demo, and a removed demo stays removed', async ({ page }) => {
  const scratch = createScratch();
  let server = await serve(scratch.folder);
  try {
    await page.goto(server.url);
    await expect(page.getByText('19 findings need attention')).toBeVisible();
    await page.getByRole('link', { name: 'Add your own catalog' }).click();
    await expect(page.getByRole('button', { name: 'Connect DataHub' })).toBeVisible();
    await page.getByRole('button', { name: 'Remove Demo' }).click();
    await page.getByRole('button', { name: 'Remove catalog' }).click();
    await expect(page.getByRole('button', { name: 'Add the demo' })).toBeVisible();

    await page.goto('about:blank');
    await server.stop();
    server = await serve(scratch.folder);
    await page.goto(server.url);
    await expect(page.getByText('Start with a catalog')).toBeVisible();
    await page.goto('about:blank');
  } finally {
    await server.stop();
    scratch.remove();
  }
});

test("dbt's artifacts import, and an indirect edge looks different and shows its expression", async ({
  page,
  app,
}) => {
  await page.goto(`${app.server.url}/catalogs`);
  const files = ['catalog.json', 'manifest.json'].map((name) =>
    exportFile(readFileSync(`demo/catalogs/faulty/dbt/${name}`, 'utf8'), name),
  );
  await page.getByLabel('Export files').setInputFiles(files);
  await page.getByRole('button', { name: 'Import and scan' }).click();
  await expect(page.getByRole('link', { name: 'Open the inbox' })).toBeVisible();

  await page.getByRole('link', { name: 'Lineage', exact: true }).click();
  await page.getByRole('button', { name: 'Search for an asset' }).click();
  await page.getByRole('combobox').fill('wants_newsletter');
  await page.getByRole('option').filter({ hasText: 'wants_newsletter' }).first().click();
  await expect(page.getByText('It is used to filter, join or group the rows of 1 asset.')).toBeVisible();
  await expect(page.getByLabel('Legend')).toContainText('Filters, joins or groups rows');

  const [copy, indirect] = ['copy', 'indirect'].map((kind) => page.locator(`[data-link][data-kind=${kind}]`));
  const dashesOf = (link) =>
    link.locator('.link-line').evaluate((line) => getComputedStyle(line).strokeDasharray);
  expect(await dashesOf(indirect)).not.toBe(await dashesOf(copy));
  await indirect.dispatchEvent('click');
  await expect(page.getByLabel('Chosen edge')).toContainText('WHERE stg_members.wants_newsletter');
});
