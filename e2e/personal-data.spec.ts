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

test("a column's class is confirmed or corrected, follows its lineage, and is kept in the policy", async ({
  page,
  app,
}) => {
  const overview = await importCatalog(page, app, 'Corrected', [
    ...table('hr.employees', 'employee_id, email, phone'),
    ...table('marts.staff', 'f1', { from: { f1: 'hr.employees/phone as COPY: phone' } }),
  ]);
  await page.goto(`${app.server.url}${overview}/personal-data`);
  const rowOf = (name) =>
    page.getByRole('row').filter({ has: columnsOf(page).getByText(name, { exact: true }) });
  const review = (name) =>
    rowOf(name)
      .getByRole('button', { name: /^Confirm or correct/ })
      .click();
  const dialog = page.getByRole('dialog');

  await review('phone');
  await dialog.getByLabel('Class').selectOption('user.health_and_medical');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Save the correction' }).click();
  await expect(rowOf('f1')).toContainText('Special category');

  await review('employee_id');
  await dialog.getByRole('button', { name: 'Confirm' }).click();
  await expect(rowOf('employee_id')).toContainText('policy');

  await review('email');
  await dialog.getByLabel('Class').selectOption('none');
  await dialog.getByLabel('Reason').fill('A shared mailbox');
  await dialog.getByRole('button', { name: 'Save the correction' }).click();
  await expect(rowOf('email')).toHaveCount(0);

  await page.goto(`${app.server.url}${overview}/policy`);
  await expect(page.getByRole('list', { name: 'Confirmed classes' }).getByRole('listitem')).toHaveText([
    'Snowflake hr.employees.phone holds health data',
    "Snowflake hr.employees.employee_id holds a person's key",
    'Snowflake hr.employees.email holds no personal data',
  ]);
});
