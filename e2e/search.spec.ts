import { table } from '../test/records';
import { expect, importCatalog, test } from './fixtures';

test('an Enter that comes before the results opens the first of them, and not of the list on show', async ({
  page,
  app,
}) => {
  await importCatalog(page, app, 'Searching', [
    ...table('db.raw.accounts', 'cust_email'),
    ...table('db.marts.mailing', 'email', { from: { email: 'db.raw.accounts/cust_email' } }),
  ]);
  await page.keyboard.press('Control+k');
  await expect(page.getByRole('option')).toHaveCount(2);

  let release = null;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(/graph\.search/, (route) => held.then(() => route.fallback()));
  await page.keyboard.type('e-mails');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Searching…')).toBeVisible();
  release();
  await expect(page).toHaveURL(/accounts.*column=cust_email/);
});
