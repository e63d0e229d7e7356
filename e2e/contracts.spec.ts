import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { table, typed, urn } from '../test/records';
import { expectAccessible } from './axe';
import { expect, importCatalog, test } from './fixtures';

test('a contract is downloaded, approved, checked and undone from the page of its change', async ({
  page,
  app,
}) => {
  const path = await importCatalog(
    page,
    app,
    'Contracts',
    table('dw.shop.orders', null, typed({ total: 'NUMBER(10,2)' })),
  );
  const query = new URLSearchParams({ asset: urn('dw.shop.orders'), column: 'total', change: 'drop' });
  await page.goto(`${app.server.url}${path}/changes?${query}`);
  await expect(page.getByRole('region', { name: 'ODCS contract' })).toContainText('Catches it');
  await expect(page.getByRole('region', { name: 'dbt contract' })).toContainText('No dbt model builds');

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download the ODCS contract' }).click();
  const odcs = parse(readFileSync(await (await download).path(), 'utf8'));
  expect(odcs.schema[0].properties).toMatchObject([{ name: 'total', physicalType: 'NUMBER(10,2)' }]);

  const proposal = page.getByRole('region', { name: 'Put Snowflake orders.total under contract' });
  const approve = proposal.getByRole('button', { name: 'Approve 5 changes' });
  await expect(approve).toBeEnabled();
  await expectAccessible(page);
  await approve.click();
  const standing = page.getByRole('list', { name: 'The table’s contracts' });
  await expect(standing).toContainText('Kept');

  await proposal.getByRole('button', { name: 'Undo' }).click();
  await expect(standing).toHaveCount(0);
  await expect(approve).toBeEnabled();
});
