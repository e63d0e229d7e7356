import { feature, model, table } from '../test/records';
import { view } from '../test/sql';
import { expectAccessible } from './axe';
import { expect, importCatalog, litLinksOf, test } from './fixtures';

const spend = (name, days) =>
  `select user_id, sum(amount) as ${name} from orders where at > current_date - interval '${days} days' group by 1`;

const records = [
  table('db.s.orders', 'user_id, amount, at, refunded, email #PII'),
  view('db.s.training', null, spend('total', 30)),
  view('db.s.serving', null, spend('spend', 7)),
  view('db.s.profile', null, 'select not refunded as kept, length(email) as letters from orders'),
  feature('lake.total', ['db.s.training']),
  feature('cache.spend', ['db.s.serving']),
  feature('profile.kept', ['db.s.profile']),
  feature('profile.letters', ['db.s.profile']),
  model('refunds', ['lake.total', 'profile.kept', 'profile.letters', 'profile.gone']),
  model('sketch', [], { deployed: false }),
].flat();

test('an analyst declares a label and a pair, sees the skew side by side, and labels the model', async ({
  page,
  app,
}) => {
  const choose = async (field, text) => {
    await page.getByRole('button', { name: field }).click();
    await page.getByRole('combobox').fill(text);
    await page
      .getByRole('option')
      .filter({ hasText: text.split(' ').at(-1) })
      .first()
      .click();
  };
  const declare = () => page.getByRole('button', { name: 'Declare', exact: true }).click();
  const card = page.getByRole('article', { name: 'refunds' });
  const check = (title) => card.locator('dl > div').filter({ hasText: title });

  const overview = await importCatalog(page, app, 'Models', records);
  await page.getByRole('link', { name: 'Models', exact: true }).click();
  await expect(page.getByRole('heading', { name: '2 of 2 models need attention' })).toBeVisible();
  await expect(check('Target leakage')).toContainText('Not checkedIt has no known label.');
  await expect(page.getByRole('article', { name: 'sketch' })).toContainText('Does not apply');

  await card.getByRole('button', { name: 'Declare a label' }).click();
  await choose('Label column', 'orders');
  await declare();
  await expect(page.getByRole('dialog')).toContainText('A label is one column of a table.');
  await choose('Label column', 'refunded');
  await declare();
  await expect(check('Target leakage')).toContainText('refunds learns from its own label, refunded');
  await expect(card).toContainText('Predicts orders.refunded, declared in the policy');

  await card.getByRole('button', { name: /^3 inputs/ }).click();
  await card.getByRole('button', { name: 'Pair lake.total with…' }).click();
  await choose('Online feature', 'feature spend');
  await declare();
  await expect(card.getByRole('row', { name: /lake.total/ })).toContainText('Differs cache.spend (declared)');
  await expectAccessible(page);

  await check('Train-serve skew').getByRole('link').click();
  await expect(page.locator('mark')).toHaveText([/30 days/, /7 days/]);
  await expect(litLinksOf(page).first()).toBeAttached();
  await expectAccessible(page);

  await page.goto(`${app.server.url}${overview}/models?q=refunds`);
  await page.getByRole('button', { name: /^Remove: refunds predicts/ }).click();
  await expect(check('Target leakage')).toContainText('It has no known label.');
  await expect(page.getByRole('article')).toHaveCount(1);

  await check('Compliance').getByRole('link').click();
  await page.getByRole('button', { name: /^Approve/ }).click();
  await expect(page.getByText('Resolved', { exact: true }).first()).toBeVisible();
});
