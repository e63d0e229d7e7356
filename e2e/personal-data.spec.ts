import { readFileSync } from 'node:fs';
import { table } from '../test/records';
import { shop } from '../test/shop';
import { expectAccessible } from './axe';
import { expect, importCatalog, litLinksOf, test } from './fixtures';

const columnsOf = (page) => page.locator('th[scope=row]');

test('the register filters, keeps its URL and exports', async ({ page, app }) => {
  await importCatalog(page, app, 'Register', [...shop(), ...table('t', ['<b>x</b> #PII'])]);
  await page.getByRole('link', { name: 'Personal data', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'hold personal data' })).toHaveText(
    '9 columns in 4 tables hold personal data.',
  );
  await expect(columnsOf(page).last()).toHaveText('<b>x</b>');
  await expectAccessible(page);

  await page.getByRole('button', { name: /^Direct identifier/ }).click();
  await expect(columnsOf(page)).toHaveCount(5);
  await page.getByRole('button', { name: 'Label', exact: true }).click();
  await page.getByRole('option', { name: /^Label missing/ }).click();
  await page.keyboard.press('Escape');
  await expect(page).toHaveURL(/class=identifier&label=missing/);
  await page.reload();
  await expect(columnsOf(page)).toHaveText(['contact']);
  await expectAccessible(page);

  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export CSV' }).click();
  const lines = readFileSync(await (await downloading).path(), 'utf8')
    .trim()
    .split('\r\n');
  expect(lines.slice(1)).toEqual([expect.stringMatching(/^mailing,.*,contact,.*Label missing.*Recipients/)]);

  await page.getByRole('searchbox').fill('nothing like it');
  await expect(page.getByText('No column matches')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Clear' }).click();
  await page.getByRole('link', { name: '2 tables, 2 reports' }).click();
  await expect(litLinksOf(page).first()).toBeAttached();
});

test('an empty register says what it could not read', async ({ page, app }) => {
  const overview = await importCatalog(page, app, 'Impersonal', [
    ...table('stores', 'city'),
    ...table('blank'),
  ]);
  await page.goto(`${app.server.url}${overview}/personal-data`);
  await expect(page.getByText('1 dataset has no schema, and may hold more.')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Export CSV' })).toBeDisabled();
  await expectAccessible(page);
});
