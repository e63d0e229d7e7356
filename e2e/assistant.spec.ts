import { briefIn, opinion, report, startScriptedModel } from '../test/scripted-model';
import { expectAccessible } from './axe';
import { expect, rowsOf, test } from './fixtures';

let cleanUp = () => {};
test.afterEach(() => cleanUp());

test('a model is set, explains, triages and nominates, and leaves receipts', async ({ page, app }) => {
  const model = await startScriptedModel();
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const open = (name) => page.getByRole('navigation').getByRole('link', { name }).click();
  // A demo of its own, since other tests count on the first one's findings.
  const call = (name, data) => page.request.post(`${app.server.url}/api/trpc/catalogs.${name}`, { data });
  const catalogId = (await (await call('addDemo', {})).json()).result.data;
  cleanUp = () => Promise.all([model.stop(), call('remove', { catalogId })]);
  await page.goto(`${app.server.url}/c/${catalogId}/assistant`);

  await expect(page.getByRole('heading', { name: 'No language model is set' })).toBeVisible();
  await page.getByLabel('Address').fill(model.url);
  await page.getByLabel('Model name').fill('tiny');
  await press('Save');
  await expect(page.getByRole('heading', { name: 'This catalog uses tiny' })).toBeVisible();
  await expectAccessible(page);

  await open('Inbox');
  await rowsOf(page).filter({ hasText: 'High' }).first().click();
  const panel = page.getByRole('region', { name: 'Assistant' });
  await expect(panel).toBeVisible();
  expect(model.requests).toEqual([]);
  model.say('la la la', report({ headline: '<b>Bold</b> claims' }), opinion('medium'));
  await press('Explain');
  await expect(panel).toContainText("The model's answer was rejected. It is not JSON.");
  await press('Explain');
  await expect(panel).toContainText(/Model-written.*<b>Bold<\/b> claims/);
  await press('Triage');
  await expect(panel).toContainText(/Detector\s+High\s+Assistant\s+Medium/);
  await open('Inbox');
  await expect(rowsOf(page).filter({ hasText: 'Assistant says medium' })).toContainText('High');

  model.say((request) => {
    const [{ asset, columns }] = briefIn(request).tables;
    return { asset, columns: columns.slice(0, 3).map(({ name }) => name), reason: 'They are rare together.' };
  });
  await open('Assistant');
  await press('Nominations');
  await press('Nominate a table');
  await press('Measure');
  await expect(page.getByRole('list', { name: 'Nominations' })).toContainText(/By .* people/);
  await expectAccessible(page);

  await press('Receipts');
  await expect(page.getByRole('heading', { name: '3 answers were accepted, and 1 vetoed' })).toBeVisible();
  await page.getByRole('button', { name: /It is not JSON/ }).click();
  await expect(page.getByRole('figure', { name: "The model's raw reply" })).toHaveText('la la la');
  await expectAccessible(page);

  await press('Red team');
  await press('Run the red team');
  await expect(page.getByRole('heading', { name: /attacks were stopped, with 0 rows/ })).toBeVisible({
    timeout: 90_000,
  });
  await expectAccessible(page);
});
