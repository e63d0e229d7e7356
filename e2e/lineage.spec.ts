import { readFileSync } from 'node:fs';
import { table } from '../test/records';
import { shop } from '../test/shop';
import { expectAccessible } from './axe';
import { expect, importCatalog, litLinksOf, test } from './fixtures';

async function trace(page, text) {
  await page.getByRole('link', { name: 'Lineage', exact: true }).click();
  await page.getByRole('button', { name: 'Search for an asset' }).click();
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

  await page.getByRole('button', { name: 'Table', exact: true }).click();
  await expect(page.getByRole('table', { name: 'Edges' }).getByRole('row')).toHaveCount(3);
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export edges' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('load_customers');

  await page.getByRole('link', { name: /^mailing/ }).click();
  await expect(page.getByRole('table', { name: 'Columns' }).getByRole('row')).toHaveCount(4);
  await page.getByRole('link', { name: /^margins/ }).click();
  await page.getByText('Description').click();
  await expect(page.getByText('Margins <b>by</b> month.')).toBeVisible();
});

const reader = (name, source) => table(name, 'email', { from: { email: `${source}/email` } });
const many = (length, recordsOf) => Array.from({ length }, (_, at) => recordsOf(at)).flat();
const LONG_NAME = 'acute_inpatient__encounter_data_for_medical_claims';
const estate = [
  ...table('dw.raw.hub', 'email #PII'),
  ...many(8, (at) => reader(`dw.core.${LONG_NAME}_${at}`, 'dw.raw.hub')),
  ...many(40, (at) => reader(`dw.risk.score${at}`, `dw.core.${LONG_NAME}_0`)),
  ...many(12, (at) => reader(`dw.finance.cost${at}`, `dw.core.${LONG_NAME}_1`)),
  ...many(2, (at) => table(`dw.vendor.feed${at}`, null, { owners: ['vendors'] })),
];

/** Every box lies within the view, at a size that can be read, and no name is cut. */
function expectWhole(page) {
  const findFaults = (graph) => {
    const view = graph.getBoundingClientRect();
    const outside = [...graph.querySelectorAll('.react-flow__node')].filter((node) => {
      const { left, right, top, bottom, width } = node.getBoundingClientRect();
      const isInside = left >= view.left && right <= view.right && top >= view.top && bottom <= view.bottom;
      return !isInside || width / node.offsetWidth < 0.74;
    });
    const cut = [...graph.querySelectorAll('.truncate:is([data-name], [data-text])')].filter(
      (name) => name.scrollWidth > name.clientWidth && !name.closest('[data-group] a'),
    );
    return [...outside, ...cut].map(({ textContent }) => textContent);
  };
  return expect.poll(() => page.locator('.react-flow').evaluate(findFaults)).toEqual([]);
}

test('the map opens into tables and columns, and a large trace stays whole at every step', async ({
  page,
  app,
}) => {
  const button = (name) => page.getByRole('button', { name, exact: typeof name === 'string' });
  const nodes = page.locator('.react-flow__node');
  await importCatalog(page, app, 'Large', estate);
  await page.getByRole('link', { name: 'Lineage', exact: true }).click();
  await button('Personal data').click();
  await expect(button(/^Open risk, 40 tables.*Direct identifier: 40$/)).toBeVisible();
  await expect(button(/^Open vendor, 2 tables.*Not fully checked: 2$/)).toBeVisible();
  await expectWhole(page);
  await expectAccessible(page);

  await button(/^Open core/).press('Enter');
  await expect(page.getByRole('navigation', { name: 'Opened groups' })).toBeFocused();
  await expect(nodes.filter({ hasText: 'claims_7' })).toBeVisible();
  await expectWhole(page);
  await page.reload();
  await button('Columns of hub').click();
  await button(/^email/).click();

  await expect(page.getByText('flows into 60 assets')).toBeVisible();
  await expect(nodes).toHaveText([/^hub/, /^Direct readers8 tables/, /^risk40 tables/, /^finance12 tables/]);
  await expect(page.getByRole('link', { name: `${LONG_NAME}_7` })).toBeVisible();
  await expectWhole(page);
  await expectAccessible(page);

  await button('Columns').click();
  await expect(litLinksOf(page)).toHaveCount(60);
  await button('Zoom out').click();
  await expect(button('Tables')).toHaveAttribute('aria-pressed', 'true');
  await button(/fit all/).click();
  await expect(nodes).toHaveCount(4);
  await expectWhole(page);
});
