import { shop } from '../test/shop';
import { expectAccessible } from './axe';
import { expect, exportFile, importCatalog, litLinksOf, rowsOf, test } from './fixtures';

test('axe reports nothing on any page, in either theme', async ({ page, app }) => {
  test.slow();
  const audit = async (ready) => {
    await expect(ready.first()).toBeAttached();
    await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
    await expect(page).toHaveTitle(/Lineament/);
    await expectAccessible(page);
  };
  const click = (role, name) => page.getByRole(role, { name }).first().click();
  // The page that is being left may hold a button of the same name as the next one.
  const follow = async (name) => {
    const link = page.getByRole('link', { name }).first();
    const { pathname } = new URL(await link.getAttribute('href'), page.url());
    await link.click();
    await page.waitForURL((url) => url.pathname === pathname);
  };
  const auditDialog = async () => {
    await audit(page.getByRole('dialog'));
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toHaveCount(0);
  };

  const overview = await importCatalog(page, app, 'Audited', [...shop(), { aspectName: 'status' }]);
  await click('button', 'Rescan');
  await page.getByText('never ingested').click();
  await audit(page.getByText('Fixed since the previous scan'));

  await follow('Open the inbox');
  await page.getByRole('checkbox').nth(1).check();
  await audit(page.getByText('1 selected'));
  await click('button', 'Platform');
  await auditDialog();
  await page.keyboard.press('?');
  await auditDialog();

  await rowsOf(page).first().click();
  await audit(litLinksOf(page));
  await click('button', 'Dismiss');
  await auditDialog();
  await click('button', 'Table');
  await audit(page.getByRole('table', { name: 'Edges' }));

  await page.getByText('Show before and after').click();
  await audit(page.getByText('record it in the catalog'));

  await follow(/^Approvals/);
  await click('button', /Label 1 column/);
  await audit(page.getByText('Also record it in the catalog'));
  await click('button', 'Not personal data');
  await expect(page.getByText('removed at its source').first()).toBeVisible();
  await auditDialog();
  await click('button', /owner of Snowflake margins/);
  await click('button', 'Pick somebody else');
  await auditDialog();
  await page.getByLabel('Select all that are ready').check();
  await click('button', /^Approve \d+ proposals/);
  await click('button', /^Approved \d+ proposals/);
  await audit(page.getByRole('list', { name: 'Each proposal' }));
  await click('button', 'Follow the writes');
  await click('button', /^Verified/);
  await audit(page.getByRole('list', { name: 'Writes' }));
  await follow('Track record');
  await audit(page.getByText('fixes were verified'));
  await follow('Audit trail');
  await click('button', /Approved/);
  await audit(page.getByRole('list', { name: 'Its writes' }));
  await follow('Policy');
  await page.getByLabel('More personal column names').fill('provider');
  await page.keyboard.press('Enter');
  await audit(page.getByText('This edit adds'));
  await click('button', 'Add an exception');
  await auditDialog();

  await follow(/^Lineage$/);
  await audit(page.locator('.react-flow__node'));
  await click('button', 'Search for an asset');
  await page.getByRole('combobox').fill('email');
  await audit(page.getByText('3 matches'));
  await page.keyboard.press('Enter');
  await page.getByRole('checkbox').check();
  await audit(page.locator('[data-link][data-state=unconfirmed]'));
  await click('button', /more column/);
  await audit(page.getByRole('button', { name: 'joined' }));
  await page.keyboard.press('Control+k');
  await auditDialog();

  await follow(/^mailing/);
  await audit(page.getByRole('table', { name: 'Columns' }));

  await follow('Catalogs');
  await audit(page.getByRole('list', { name: 'Catalogs' }));
  await click('button', 'Connect DataHub');
  await auditDialog();
  await page.getByLabel('Export files').setInputFiles(exportFile('', 'empty.json'));
  await audit(page.getByRole('dialog'));
  await click('button', 'Import and scan');
  await audit(page.getByText('empty.json is empty.'));

  await page.goto(`${app.server.url}${overview}/findings/none`);
  await audit(page.getByText('no such finding'));
  await page.goto(`${app.server.url}/nowhere`);
  await audit(page.getByText('There is nothing at this address'));
});
