import { table } from '../test/records';
import { expectAccessible } from './axe';
import { expect, importCatalog, litLinksOf, test } from './fixtures';

test('a rule is built from menus, previewed, saved, and leads to its proof', async ({ page, app }) => {
  await importCatalog(page, app, 'Clinic', [
    ...table('db.raw.patients', 'email, diagnosis'),
    ...table('db.marketing.list', 'segment', { from: { segment: 'db.raw.patients/diagnosis as COPY' } }),
  ]);
  await page.getByRole('link', { name: 'Rules', exact: true }).click();
  await page.getByRole('button', { name: 'New rule' }).click();
  await page.getByRole('button', { name: 'Add data' }).click();
  await page.getByRole('option', { name: /^Health data/ }).click();
  await page
    .getByRole('group', { name: 'Must never reach' })
    .getByRole('button', { name: 'Add a place' })
    .click();
  await page.getByRole('option', { name: /^db\.marketing/ }).click();
  await expect(page.getByRole('region', { name: 'What it would catch' })).toContainText(
    'It gives 1 finding.',
  );

  await page.getByRole('button', { name: 'Save the rule' }).click();
  await expect(page.getByRole('dialog').getByRole('alert')).toHaveText('Give it a name.');
  await page.getByLabel('Name', { exact: true }).fill('<b>Health</b>');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save the rule' }).click();

  const card = page.getByRole('article', { name: '<b>Health</b>' });
  await expect(card).toContainText('Health data must never reach db.marketing.*.');
  await expect(page.getByRole('heading', { name: 'The only rule is broken.' })).toBeVisible();
  await expectAccessible(page);
  await card.getByRole('link', { name: /^list/ }).click();
  await expect(litLinksOf(page)).toHaveCount(1);
});
