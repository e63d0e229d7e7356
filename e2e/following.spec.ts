import { apiAt } from '../bench/console-client';
import { table } from '../test/records';
import { startStandIn, TOKEN } from '../test/stand-in';
import { expect, test } from './fixtures';

const orders = (columns) => JSON.parse(JSON.stringify(table('dw.orders', columns, { owners: ['ann'] })));

test('a DataHub goes live once its feed is granted, and a change shows up by itself', async ({
  app,
  page,
}) => {
  const standIn = await startStandIn(orders('id'));
  const api = apiAt(app.server.url);
  const catalogId = await api.catalogs.connect.mutate({ name: 'Orders', url: standIn.url, token: TOKEN });
  await page.goto(`${app.server.url}/c/${catalogId}/automation`);
  await expect(page.getByText('Get Metadata Change Log Events')).toBeVisible();

  Object.assign(standIn.feed, { isGranted: true, secondMs: 100 });
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByText('A change in DataHub is scanned within seconds.')).toBeVisible();
  await page.getByRole('link', { name: /^Inbox/ }).click();
  standIn.ingest(orders('id, email'));
  await expect(page.getByRole('main').getByText('email').first()).toBeVisible();

  await page.getByRole('link', { name: 'Live', exact: true }).click();
  await page.getByRole('button', { name: 'Stop following' }).click();
  await expect(page.getByText("Following DataHub's changes is switched off.")).toBeVisible();
  await api.catalogs.remove.mutate({ catalogId });
  await standIn.stop();
});
