import { chart, table, typed, urn } from '../test/records';
import { expectAccessible } from './axe';
import { expect, importCatalog, test } from './fixtures';

test('a what-if goes from the graph to a held review, which becomes ready when its blind spot is accepted', async ({
  page,
  app,
}) => {
  const overview = await importCatalog(page, app, 'Changing', [
    ...table('db.s.orders', null, { ...typed({ id: 'int', total: 'float' }), owners: ['sales'] }),
    ...table('db.s.revenue', 'sum', {
      from: { sum: 'db.s.orders/total as SQL: sum(total)' },
      owners: ['finance'],
    }),
    ...chart('Monthly revenue', ['db.s.revenue/sum']),
    ...chart('Order count', ['db.s.orders/id']),
  ]);
  const click = (name) => page.getByRole('button', { name, exact: true }).click();
  const answer = (text) => expect(page.getByRole('heading', { name: text })).toBeVisible();

  await page.goto(
    `${app.server.url}${overview}/lineage?${new URLSearchParams({ asset: urn('db.s.orders'), column: 'total' })}`,
  );
  await page.getByRole('link', { name: 'What if it changes?' }).click();
  await answer('Dropping orders.total breaks at least 1 column of revenue and 1 chart.');
  await expect(page.locator('[data-link][data-effect=hard-break]')).toHaveCount(2);
  await expect(page.getByRole('list', { name: 'Whom to tell' })).toContainText('finance');

  await click('Confirm the inventory');
  await click('Add a platform');
  await page.getByLabel('Name of the new platform').fill('tableau');
  await expectAccessible(page);
  await click('Confirm');
  await expect(page.locator('.dark-card')).toContainText('Tableau');

  await click('Retype');
  await page.getByLabel('New type').fill('int');
  await answer(/silently breaks at least/);
  await expect(page.locator('[data-link][data-effect=silent-break]')).toHaveCount(2);
  await expectAccessible(page);

  await click('Save and hold');
  await expect(page.getByText('Held', { exact: true })).toBeVisible();
  await click('Accept for a time');
  await page.getByLabel('Why', { exact: true }).fill('It is being retired');
  await click('Accept');
  await expect(page.getByText('Ready', { exact: true })).toBeVisible();

  await page.reload();
  await answer('Retyping orders.total to int silently breaks 1 column of revenue and 1 chart.');
  await expectAccessible(page);
  await page.getByRole('navigation').getByRole('link', { name: 'Changes' }).click();
  await expect(page.getByRole('list', { name: 'Saved reviews' })).toContainText(
    'Retyping orders.total to int',
  );
});
