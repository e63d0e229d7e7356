import { FROM, LOGIN, startMailServer } from '../test/mail-server';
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

test('an email destination asks for a mail server, and shows nothing that needs a team', async ({
  page,
  app,
}) => {
  const smtp = await startMailServer();
  const button = (name) => page.getByRole('button', { name, exact: true });
  const fill = async (fields) => {
    for (const [label, value] of Object.entries(fields))
      await page.getByLabel(label, { exact: true }).fill(value);
  };
  await importCatalog(page, app, 'Mailed', table('dw.shop.orders', 'total', { owners: ['sales'] }));
  await page.getByRole('link', { name: 'Automation' }).click();
  await button('Add a destination').click();
  await button('Email').click();
  await page.getByRole('link', { name: 'Set one up' }).click();

  await button('Set up a mail server').click();
  await page.getByText('signed by our own authority').click();
  const { host, port, certificate } = smtp.settings;
  await fill({
    Server: host,
    Port: String(port),
    'User name': LOGIN.user,
    Password: 'wrong',
    'Send from': FROM,
  });
  await fill({ "The authority's certificate": certificate });
  await expectAccessible(page);
  await button('Save').click();
  await fill({ To: 'me@example.com' });
  await button('Send').click();
  await expect(page.getByRole('dialog')).toContainText('refused the login');
  await page.getByRole('dialog').getByRole('button', { name: 'Change the server' }).click();
  await fill({ Password: LOGIN.password });
  await button('Save').click();
  await expect(page.getByRole('dialog', { name: 'Send a test' })).toBeVisible();
  await button('Cancel').click();
  await expect(page.getByRole('heading', { level: 2 })).toHaveText(['Mail server']);

  await page.goBack();
  await button('Add a destination').click();
  await button('Email').click();
  await fill({ Address: 'sales@example.com' });
  await button('Owner').click();
  await page.getByRole('option', { name: /^sales/ }).click();
  await page.keyboard.press('Escape');
  await button('Add').click();
  await expect(page.getByRole('article', { name: 'sales@example.com' })).toContainText('Owner: sales');
  await button('Send a test').click();
  await expect(page.getByRole('list', { name: 'Deliveries' })).toContainText('Delivered');
  expect(smtp.received).toMatchObject([{ recipients: ['sales@example.com'] }]);
  await expect(page.getByText('Owners with no account')).toBeHidden();
  // The console is shared with other tests.
  await button('Remove the mail server').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByRole('heading', { name: 'Mail server' })).toBeHidden();
  await smtp.stop();
});
