import { readFileSync } from 'node:fs';
import { expectAccessible } from './axe';
import { expect, test } from './fixtures';

test('a refusal is published and overridden, and the fix then shows as a diff with its patch', async ({
  page,
  app,
}) => {
  const call = async (path, data = {}) =>
    (await (await page.request.post(`${app.server.url}/api/trpc/${path}`, { data })).json()).result.data;
  const catalogId = await call('catalogs.addDemo');
  const platforms = [{ name: 'tableau', connected: false, hostsConsumers: true }];
  await call('policy.save', { catalogId, version: 0, draft: { platforms } });
  const click = (name) => page.getByRole('button', { name, exact: true }).click();

  const whatIf = new URLSearchParams({
    asset: 'urn:li:dataset:(urn:li:dataPlatform:dbt,harbourlight.lending.collateral,PROD)',
    ...{ column: 'haircut_pct', change: 'rename', to: 'haircut_percent' },
  });
  await page.goto(`${app.server.url}/c/${catalogId}/changes?${whatIf}`);
  await expect(page.getByRole('list', { name: 'Missing metadata' })).toContainText('Tableau');
  const decision = page.getByRole('region', { name: 'Publish the refusal as a Decision' });
  await decision.getByRole('button', { name: 'Approve 1 change' }).click();
  await expect(decision).toContainText('The changes are confirmed in the catalog');
  await expectAccessible(page);

  await click('Override…');
  await page.getByLabel('Reason', { exact: true }).fill('Tableau is retired');
  await click('Override');
  await expect(page.getByRole('figure', { name: 'models/staging/stg_collateral.sql' })).toContainText(
    'haircut_percent as haircut_pct',
  );
  await expect(page.getByText('Not built yet')).toBeVisible();
  await expectAccessible(page);
  const [download] = await Promise.all([page.waitForEvent('download'), click('Patch')]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('+++ b/models/sources.yml');
  await call('catalogs.remove', { catalogId });
});
