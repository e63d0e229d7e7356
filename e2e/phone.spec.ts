import { urn } from '../test/records';
import { shop } from '../test/shop';
import { expectAccessible } from './axe';
import { expect, importCatalog, litLinksOf, rowsOf, test } from './fixtures';
import { expectFitsPhone, PHONE } from './phone';

test.use({ viewport: PHONE });

test('on a phone, a finding, an approval and a review can be read and acted on', async ({ page, app }) => {
  const click = (name) => page.getByRole('button', { name }).first().click();
  const overview = await importCatalog(page, app, 'Pocket', shop());
  await expect(page.getByRole('navigation', { name: 'Main' })).toBeHidden();
  await page.getByRole('link', { name: 'Open the inbox' }).click();
  await rowsOf(page).first().click();
  await expect(litLinksOf(page).first()).toBeAttached();
  await page.getByText('Show before and after').click();
  await expectFitsPhone(page);
  await expectAccessible(page);
  await click(/^Approve \d+ change/);
  await expect(page.locator('[data-approval]').first()).toBeVisible();
  await expectFitsPhone(page);

  await click('Menu');
  await page.getByRole('link', { name: /^Approvals/ }).click();
  await page.locator('[data-proposal]').getByRole('button', { expanded: false }).first().click();
  await expectFitsPhone(page);
  await page.getByLabel('Select all that are ready').check();
  await click(/^Approve \d+ proposal/);
  await expect(page.getByRole('button', { name: 'Follow the writes' })).toBeVisible();
  await expectFitsPhone(page);

  const question = new URLSearchParams({ asset: urn('dw.raw.customers'), column: 'email' });
  await page.goto(`${app.server.url}${overview}/changes?${question}`);
  await expect(litLinksOf(page).first()).toBeAttached();
  await expectFitsPhone(page);
  await click(/^Save/);
  await expect(page.getByText('Saved by')).toBeVisible();
  await expectFitsPhone(page);
});

test('no page in the menu runs off a phone, or squeezes its text', async ({ page, app }) => {
  test.slow();
  await importCatalog(page, app, 'Every page', shop());
  const menu = page.getByRole('button', { name: 'Menu' });
  const links = page.getByRole('navigation', { name: 'Main' }).getByRole('link');
  await menu.click();
  for (const link of await links.all()) {
    const href = await link.getAttribute('href');
    await link.click();
    await page.waitForURL((url) => url.pathname === href);
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
    await expectFitsPhone(page);
    await menu.click();
  }
});
