import { OWNED, people } from '../test/faulty-records';
import { table } from '../test/records';
import { expect, importCatalog, rowsOf, test } from './fixtures';

test('dismissals that share a schema lead to a previewed exception', async ({ app, page }) => {
  const base = await importCatalog(
    page,
    app,
    'Sandbox',
    [
      ...people(),
      ...['a', 'b', 'c'].map((name) => table(`dw.play.${name}`, 'email', OWNED)),
      table('dw.shop.prices', 'price:number', OWNED),
    ].flat(),
  );
  await page.getByRole('link', { name: 'Open the inbox' }).click();
  await expect(rowsOf(page)).toHaveCount(3);
  const ids = await rowsOf(page).evaluateAll((rows) => rows.map((row) => row.dataset.finding));
  const data = { catalogId: base.split('/').at(-1), ids, reason: 'Made-up data' };
  await expect(await page.request.post(`${app.server.url}/api/trpc/findings.dismiss`, { data })).toBeOK();

  await page.getByRole('link', { name: 'Track record' }).click();
  await expect(page.getByRole('table', { name: 'Decisions by detector' })).toContainText(
    '0% (0 of 3 decided)',
  );
  await page.getByRole('link', { name: 'See it in the policy' }).click();
  await page.getByRole('list', { name: 'Suggestions' }).getByRole('button', { name: 'Review' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByText('This edit removes 3 findings.')).toBeVisible();
  await dialog.getByRole('button', { name: 'Save and rescan' }).click();
  await expect(page.getByRole('list', { name: 'Exceptions' })).toContainText('Snowflake dw.play.*.email');
  await expect(page.getByRole('list', { name: 'Suggestions' })).toBeHidden();
});
