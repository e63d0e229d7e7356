import { readFile } from 'node:fs/promises';
import { table } from '../test/records';
import { shop } from '../test/shop';
import { expectAccessible } from './axe';
import { expect, importCatalog, test } from './fixtures';

test("a person's rows are listed with their statements, and so is what cannot be reached", async ({
  page,
  app,
}) => {
  await importCatalog(page, app, 'Requests', [
    ...shop(),
    ...table('postgres:shop.public.visits', 'customer_id:number, page'),
  ]);
  await page.getByRole('link', { name: 'Find a person' }).click();
  await page.getByRole('link', { name: /customers.*by email/ }).click();
  await expect(page.getByRole('heading', { name: /Statements reach their data in 3 tables/ })).toBeVisible();
  await page.getByRole('button', { name: /mailing/ }).click();
  await expect(page.getByRole('figure', { name: 'the DELETE for mailing' })).toContainText(
    '"CONTACT" = :person',
  );
  await expect(page.getByRole('list', { name: 'Keeps their data, with no key' })).toContainText('margins');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Declare a key of visits' }).click();
  await expect(page.getByLabel('Column', { exact: true })).toHaveValue('customer_id');
  await page.getByRole('button', { name: 'Declare the key' }).click();
  await expect(page.getByRole('heading', { name: /Statements reach their data in 4 tables/ })).toBeVisible();

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Erasure SQL' }).click();
  expect(await readFile(await (await download).path(), 'utf8')).toContain(
    'DELETE FROM "shop"."public"."customers"\nWHERE "email" = $1\nAND',
  );
});
