import { readFileSync } from 'node:fs';
import { artifactsOf } from '../test/dbt';
import { genericTest, set, shop, templated } from '../test/dbt-sites';
import { chart, table, typed, urn } from '../test/records';
import { expectAccessible } from './axe';
import { attributesOf, expect, exportFile, importCatalog, test } from './fixtures';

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

test('a large answer lists whole names on a phone, and its message and export follow the filters', async ({
  page,
  app,
}) => {
  const name = (at) => `claims_preprocessing__acute_inpatient_encounters_${String(at).padStart(2, '0')}`;
  const reader = (at) =>
    table(`db.marts.${name(at)}`, 'id', {
      from: { id: `${at < 12 ? 'db.raw.claims' : `db.marts.${name(0)}`}/id as SQL: abs(id)` },
      owners: [at % 10 === 5 ? 'finance' : 'clinical'],
    });
  const readers = Array.from({ length: 30 }, (_, at) => reader(at));
  const overview = await importCatalog(
    page,
    app,
    'Claims',
    [table('db.raw.claims', 'id'), ...readers].flat(),
  );
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.setViewportSize({ width: 390, height: 844 });
  const question = new URLSearchParams({ asset: urn('db.raw.claims'), column: 'id' });
  await page.goto(`${app.server.url}${overview}/changes?${question}`);
  await expect(page.getByRole('heading', { name: /breaks at least 30 tables; 12 fail first/ })).toBeVisible();
  const first = page.getByRole('list', { name: 'Fail first' });
  await expect(first.getByRole('link')).toHaveCount(12);
  expect(await first.evaluate((list) => list.scrollWidth <= list.clientWidth)).toBe(true);

  const affected = page.getByRole('region', { name: 'Affected' });
  await page
    .getByRole('list', { name: 'Whom to tell' })
    .getByRole('button', { name: /finance/ })
    .click();
  await affected.getByRole('button', { name: 'By schema' }).click();
  await expect(page).toHaveURL(/owner=finance.*group=schema/);
  await page.reload();
  const theirs = [5, 15, 25].map(name);
  await expect(page.getByText('Showing 3 of 30 affected assets.')).toBeVisible();
  expect(await attributesOf(page.locator('[data-affected]'), 'data-affected')).toEqual(theirs);
  await expectAccessible(page);

  await affected.getByRole('button', { name: 'Copy a message' }).click();
  await expect(page.getByText('Copied the list as a message.')).toBeVisible();
  const message = await page.evaluate(() => navigator.clipboard.readText());
  expect(message.match(/claims_pre\w+(?=: id · Hard break · finance)/g)).toEqual(theirs);
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export CSV' }).click();
  const csv = readFileSync(await (await download).path(), 'utf8');
  expect(csv.match(/^claims_pre\w+(?=,.*Hard break.*finance)/gm)).toEqual(theirs);
});

test('a review states its new meaning, and one whose change was made says so', async ({ page, app }) => {
  const overview = await importCatalog(page, app, 'Meaning', table('db.s.orders', 'id, total'));
  const ask = (question) =>
    page.goto(
      `${app.server.url}${overview}/changes?${new URLSearchParams({ asset: urn('db.s.orders'), ...question })}`,
    );
  const save = page.getByRole('button', { name: 'Save and hold' });

  await ask({ column: 'id', change: 'redefine' });
  await expect(save).toBeDisabled();
  await page.getByLabel('What it now means').fill('Global. It may repeat');
  await save.click();
  await expect(
    page.getByRole('heading', { level: 1, name: 'Redefining orders.id as “Global. It may repeat”' }),
  ).toBeVisible();

  await ask({ column: 'total' });
  await save.click();
  await expect(page.getByText('Held', { exact: true })).toBeVisible();
  const review = page.url();
  await page.goto(`${app.server.url}/catalogs`);
  const catalog = page.getByRole('listitem').filter({ hasText: 'Meaning' });
  await catalog.getByRole('button', { name: 'Newer export' }).click();
  await page
    .getByRole('dialog')
    .getByLabel('Export files')
    .setInputFiles(exportFile(table('db.s.orders', 'id')));
  await page.getByRole('button', { name: 'Import and scan' }).click();
  await expect(catalog).toContainText('1 column ·');
  await page.goto(review);
  await expect(page.getByText('Made', { exact: true })).toBeVisible();
  await expect(page.getByRole('heading', { name: /^(Fix|Contract)$/ })).toHaveCount(0);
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
  const row = (name) => page.locator(`[data-affected=${name}]`);
  await expect(row('orders')).toContainText(/The test not_null_test.*models\/shop.yml/);
  await expect(row('daily')).toContainText(/Unconfirmed.*models\/daily.sql:3/);
  await expect(page.getByRole('list', { name: 'Ephemeral models' })).toContainText('models/paid.sql');
  await expectAccessible(page);

  await row('paid').getByRole('link').click();
  await expect(page.getByRole('heading', { name: 'paid' })).toBeVisible();
  await page.goto(
    `${app.server.url}${overview}/changes?${new URLSearchParams({ asset: urn('dbt:db.prod.paid'), column: 'status' })}`,
  );
  await expect(page.getByRole('heading', { name: /^Dropping paid.status breaks/ })).toBeVisible();
});
