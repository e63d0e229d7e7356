import { startReceiver } from '../test/receiver';
import { table } from '../test/records';
import { expectAccessible } from './axe';
import { expect, importCatalog, test } from './fixtures';

test('an admin sets a schedule, adds a webhook and tests it', async ({ page, app }) => {
  const receiver = await startReceiver();
  await importCatalog(page, app, 'Automated', table('dw.shop.orders', 'total'));
  await page.getByRole('link', { name: 'Automation' }).click();

  await page.getByRole('button', { name: 'Set a schedule' }).click();
  await page.getByLabel('Repeat').selectOption('cron');
  await page.getByLabel('Cron expression', { exact: true }).fill('0 6 30 2 *');
  await expect(page.getByRole('dialog')).toContainText('names no time');
  await page.getByLabel('Cron expression', { exact: true }).fill('15 6 29 2 *');
  await page.getByLabel('Time zone').fill('Asia/Kolkata');
  await page.getByRole('button', { name: 'Save schedule' }).click();
  await expect(page.getByText(/Next scan: .*Feb 29.*06:15/)).toBeVisible();

  await page.getByRole('button', { name: 'Add a destination' }).click();
  await page.getByRole('button', { name: 'Webhook' }).click();
  await page.getByLabel('Address').fill(receiver.url);
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(page.getByRole('figure', { name: 'Signing secret' })).toContainText('whsec_');
  await page.getByRole('button', { name: 'Done' }).click();
  await page.getByRole('button', { name: 'Send a test' }).click();
  await expect(page.getByRole('list', { name: 'Deliveries' })).toContainText('Delivered');
  receiver.stop();

  expect(receiver.requests.map(({ body }) => body.type)).toEqual(['test']);
  expect(await page.content()).not.toMatch(/s3cret|whsec_/);
  await expectAccessible(page);
});
