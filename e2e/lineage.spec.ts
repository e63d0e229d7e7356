import { readFileSync } from 'node:fs';
import { table } from '../test/records';
import { shop } from '../test/shop';
import { expect, importCatalog, litLinksOf, test } from './fixtures';

async function trace(page, text) {
  await page.getByRole('link', { name: 'Lineage', exact: true }).click();
  await page.getByRole('combobox').fill(text);
  await page.getByRole('option').filter({ hasText: text }).first().click();
}

test('one search and one click show where an email address goes', async ({ page, app }) => {
  await importCatalog(page, app, 'Traced', shop());
  await trace(page, 'email');
  await expect(page.getByText('flows into 4 assets, 2 reports or models among them')).toBeVisible();
  await expect(litLinksOf(page)).toHaveCount(5);
  await expect(page.getByRole('link', { name: '1 finding on mailing, the worst high' })).toBeVisible();

  await page.locator('[data-link][data-kind=transform]').dispatchEvent('click');
  await expect(page.getByLabel('Chosen edge')).toContainText("split_part(email, '@', 2)");
  await page.getByLabel('Chosen edge').getByRole('button', { name: 'Close' }).click();

  // The clicked card holds still through opening, expanding, and lighting another column.
  const card = page.locator('.react-flow__node').filter({ hasText: 'mailing' });
  const cornerOf = async () =>
    Object.values(await card.boundingBox())
      .slice(0, 2)
      .map(Math.round);
  const corner = await cornerOf();
  await card.getByRole('button', { name: /more downstream/ }).click();
  await expect(page.locator('[data-link][data-state=dimmed]')).toHaveCount(1);
  expect(await cornerOf()).toEqual(corner);
  await card.getByRole('button', { name: '1 more column' }).click();
  await card.getByRole('button', { name: 'id', exact: true }).click();
  await expect(litLinksOf(page)).toHaveCount(2);
  expect(await cornerOf()).toEqual(corner);

  await page.getByRole('button', { name: 'Table' }).click();
  await expect(page.getByRole('table', { name: 'Edges' }).getByRole('row')).toHaveCount(3);
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export CSV' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('load_customers');

  await page.getByRole('link', { name: /^mailing/ }).click();
  await expect(page.getByRole('table', { name: 'Columns' }).getByRole('row')).toHaveCount(4);
  await page.getByRole('link', { name: /^margins/ }).click();
  await page.getByText('Description').click();
  await expect(page.getByText('Margins <b>by</b> month.')).toBeVisible();
});

test('a wide fan-out and a 1,000-hop chain are folded, and say so', async ({ page, app }) => {
  const reader = (name, source, column) => table(name, column, { from: { [column]: `${source}/${column}` } });
  await importCatalog(page, app, 'Large', [
    ...table('hub', 'wide'),
    ...Array.from({ length: 52 }, (_, at) => reader(`reader${at}`, 'hub', 'wide')).flat(),
    ...Array.from({ length: 1000 }, (_, at) => reader(`step${at + 1}`, `step${at}`, 'deep')).flat(),
  ]);
  await trace(page, 'hub.wide');
  await page.getByRole('button', { name: /fit all/i }).click();
  await page.getByRole('button', { name: '+ 40 more' }).click();
  await expect(page.getByText('43 of 53 assets drawn')).toBeVisible();

  await trace(page, 'step0.deep');
  await expect(page.getByText('flows into 1,000 assets')).toBeVisible();
  await expect(page.getByText('of 1,001 assets drawn')).toBeVisible();
});
