import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { freePort } from '../scripts/free-port';
import { table, urn } from '../test/records';
import { expectAccessible } from './axe';
import { expect, importCatalog, rowsOf, test } from './fixtures';

test('a convergence in the demo is measured, raised to critical, fixed as a dbt change, and recorded', async ({
  page,
  app,
}) => {
  await page.goto(`${app.server.url}/catalogs`);
  await page.getByRole('link', { name: 'Demo' }).first().click();
  await page.getByRole('link', { name: 'Open the inbox' }).click();
  await rowsOf(page)
    .filter({ hasText: /research_export\b/ })
    .first()
    .click();
  const risk = page.getByRole('region', { name: 'Re-identification risk' });
  await expect(risk.getByText('Not measured')).toBeVisible();

  await risk.getByRole('button', { name: 'Measure', exact: true }).click();
  await expect(
    risk.getByRole('heading', { name: '548 of these 550 people can be singled out' }),
  ).toBeVisible();
  await expect(page.getByText('Rose from high to critical.')).toBeVisible();
  await risk.getByRole('button', { name: 'Compare fixes' }).click();
  await risk.getByRole('radio').last().check();
  await page.getByRole('link', { name: 'Overview' }).click();
  await expect(risk).toBeHidden();
  await page.goBack();
  await risk.getByRole('button', { name: /^models.*\.sql/ }).click();
  await expect(risk.getByRole('figure')).toContainText('A person must review this');
  await expect(risk.getByText(/^The model has .* It leaves out /)).toBeVisible();
  const [zip] = await Promise.all([
    page.waitForEvent('download'),
    risk.getByRole('button', { name: 'Download as a zip' }).click(),
  ]);
  expect(Object.keys(unzipSync(readFileSync(await zip.path())))).toHaveLength(6);
  await expectAccessible(page);

  const proposal = page.getByRole('region', { name: 'Proposal' });
  await proposal.getByRole('button', { name: /^Approve/ }).click();
  await expect(proposal.getByText('Recorded', { exact: true })).toBeVisible();
});

test('a table on another warehouse is measured from pasted counts, and pasted rows are never sent', async ({
  page,
  app,
}) => {
  const name = 'bigquery:my-project.hr.survey';
  const overview = await importCatalog(
    page,
    app,
    'Elsewhere',
    table(name, 'zip_code, birth_date:date, gender, score:number'),
  );
  await page.goto(`${app.server.url}${overview}/asset?${new URLSearchParams({ urn: urn(name) })}`);
  const bodies = [];
  page.on('request', (request) => bodies.push(request.postData()));
  await page.getByRole('button', { name: 'Measure by hand' }).click();
  await expect(page.getByRole('figure', { name: 'The query' })).toContainText(
    'FROM `my-project`.`hr`.`survey`',
  );

  await page.getByLabel('Its whole result').fill('02139,1980-02-03,f');
  await page.getByRole('button', { name: 'Use these counts' }).click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('Line 1 is not 2 whole numbers');
  await expectAccessible(page);
  await page.getByLabel('Its whole result').fill('group_size\tgroup_count\n6\t10\n20\t2');
  await page.getByRole('button', { name: 'Use these counts' }).click();
  await expect(
    page.getByRole('heading', { name: 'Everyone blends into a group of at least 6' }),
  ).toBeVisible();
  expect(bodies.join()).not.toContain('02139');
});

test("a warehouse's form is tested before it is saved, and its password never comes back", async ({
  page,
  app,
}) => {
  const name = 'mysql:hr.survey';
  const overview = await importCatalog(page, app, 'MySQL', table(name, 'zip_code, gender'));
  await page.goto(`${app.server.url}${overview}/asset?${new URLSearchParams({ urn: urn(name) })}`);
  await page.getByRole('button', { name: 'Connect MySQL' }).click();
  const dialog = page.getByRole('dialog');
  const port = String(await freePort());
  for (const [label, value] of Object.entries({
    Host: '127.0.0.1',
    Port: port,
    User: 'reader',
    Password: 'hunter2',
  }))
    await dialog.getByLabel(label).fill(value);
  await dialog.getByRole('button', { name: 'Test connection' }).click();
  await expect(dialog.getByRole('alert')).toContainText('could not be reached');
  await expectAccessible(page);

  await dialog.getByRole('button', { name: 'Save', exact: true }).click();
  await dialog.getByRole('button', { name: 'Save without checking' }).click();
  await page.getByRole('button', { name: /^Re-identification risk/ }).click();
  await expect(page.getByText(`MySQL at 127.0.0.1:${port}`)).toBeVisible();
  await page.getByRole('button', { name: 'Change', exact: true }).click();
  await expect(dialog.getByLabel('Password')).toBeEmpty();
});
