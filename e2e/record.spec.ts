import { readFile } from 'node:fs/promises';
import { shop } from '../test/shop';
import { expectAccessible } from './axe';
import { expect, importCatalog, test } from './fixtures';

test('an activity is declared, signed off, changed and exported', async ({ page, app }) => {
  const click = (name) => page.getByRole('button', { name, exact: true }).last().click();
  const addTo = async (place, activity) => {
    await click(`Add to an activity: ${place}`);
    await page.getByRole('option', { name: activity }).click();
  };
  await importCatalog(page, app, 'Recorded', shop());
  await page.getByRole('link', { name: 'Processing record' }).click();
  await addTo('Postgres shop.public', 'A new activity');
  for (const [label, text] of Object.entries({ Name: 'Sales', Purpose: 'To sell', Retention: '2 years' }))
    await page.getByLabel(label, { exact: true }).fill(text);
  await page.getByLabel('Legal basis').selectOption('contract');
  await click('Save the activity');
  await expect(page.getByRole('article', { name: 'Sales' })).toContainText('Email address');

  await click('Sign off');
  await page.getByRole('dialog').getByRole('button', { name: 'Sign off' }).click();
  await expect(page.getByText('nothing has changed since')).toBeVisible();
  await addTo('Snowflake dw.raw', 'Sales');
  await click('Save the activity');
  await expect(page.getByRole('list', { name: 'Changes' })).toContainText('Added Snowflake dw.raw.customers');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expectAccessible(page);

  const download = page.waitForEvent('download');
  await click('Export as signed');
  await page.getByRole('option', { name: 'Excel workbook' }).click();
  expect((await readFile(await (await download).path(), 'latin1')).slice(0, 2)).toBe('PK');
});
