import { artifactsOf } from '../test/dbt';
import { genericTest, set, shop, templated } from '../test/dbt-sites';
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

test("a what-if names a dbt project's sites with their files, and goes on from an ephemeral model", async ({
  page,
  app,
}) => {
  const { manifest } = artifactsOf(
    shop(
      undefined,
      set({ materialized: 'incremental', unique_key: 'status', on_schema_change: 'ignore' }),
      genericTest('not_null', { column_name: 'status' }),
      templated(
        'daily',
        "select id\nfrom {orders}\n{% if var('paid') %} where status > '' {% endif %}",
        'select id from {orders}',
      ),
      {
        models: { paid: 'select status from {orders}', report: 'select status from {paid}' },
        nodes: {
          paid: { config: { materialized: 'ephemeral' } },
          report: {
            compiled_code:
              'with __dbt__cte__paid as (select status from orders) select status from __dbt__cte__paid',
          },
        },
      },
    ),
  );
  const overview = await importCatalog(page, app, 'Shop', manifest);
  await page.goto(
    `${app.server.url}${overview}/changes?${new URLSearchParams({ asset: urn('dbt:db.prod.orders'), column: 'status' })}`,
  );
  const affected = page.getByRole('table', { name: 'Affected' });
  await expect(affected.getByRole('row', { name: /The test not_null_test/ })).toContainText(
    'models/shop.yml',
  );
  await expect(affected.getByRole('row', { name: /Unconfirmed/ })).toContainText('models/daily.sql:3');
  await expectAccessible(page);

  await affected
    .getByRole('row', { name: /models\/paid.sql/ })
    .getByRole('link')
    .click();
  await expect(page.getByRole('heading', { name: 'paid' })).toBeVisible();
  await page.goto(
    `${app.server.url}${overview}/changes?${new URLSearchParams({ asset: urn('dbt:db.prod.paid'), column: 'status' })}`,
  );
  await expect(page.getByRole('heading', { name: /^Dropping paid.status breaks/ })).toBeVisible();
});
