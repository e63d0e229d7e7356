import { lineament, serve } from '../test/cli';
import { startOidcProvider } from '../test/oidc-provider';
import { createScratch } from '../test/scratch';
import { listenOnLoopback, PASSWORD } from '../test/team';
import { expectAccessible } from './axe';
import { expect, rowsOf, test } from './fixtures';

test('the console refuses to start beyond loopback without sign-in', async () => {
  expect(await lineament(['serve', '--host', '0.0.0.0', '--port', '0'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs sign-in'),
  });
});

test('a team forms from a printed link, and shares out the work', async ({ page }) => {
  const scratch = createScratch();
  const { url, stop: freePort } = await listenOnLoopback();
  const provider = await startOidcProvider(url);
  await freePort();
  const server = await serve(scratch.folder, {
    args: ['--host', '0.0.0.0', '--port', new URL(url).port],
    env: { LINEAMENT_PUBLIC_URL: url, ...provider.variables },
  });
  const button = (name) => page.getByRole('button', { name, exact: typeof name === 'string' });
  const link = (name) => page.getByRole('navigation').getByRole('link', { name });
  const fill = async (fields) => {
    for (const [label, value] of Object.entries(fields))
      await page.getByLabel(label, { exact: true }).fill(value);
  };
  const audit = async (ready) => {
    await expect(ready).toBeVisible();
    await expectAccessible(page);
  };
  const signOut = async (name) => {
    await button(name).click();
    await button('Sign out').click();
    await expect(page).toHaveURL(`${url}/sign-in`);
  };
  const continueWithProvider = async (email) => {
    await page.context().clearCookies();
    provider.claims = { sub: email, email, email_verified: true, name: 'Bo Li' };
    await button('Continue with Example ID').click();
  };

  try {
    await page.goto(/\S+\/join#\S+/.exec(server.output())[0]);
    await audit(button('Create the account'));
    await fill({ Name: 'Ada King', Email: 'ada@example.com', Password: PASSWORD });
    await button('Create the account').click();
    await expect(page).toHaveURL(/\/c\/demo/);

    await link('Team').click();
    await button('Invite').click();
    await fill({ Email: 'bo@example.com' });
    await audit(button('Make the link'));
    await button('Make the link').click();
    const invitation = await page.getByLabel('The link', { exact: true }).inputValue();
    await button('Done').click();
    await audit(page.getByText('Invited bo@example.com as viewer'));

    await link('API tokens').click();
    await button('New token').click();
    await fill({ Name: 'CI' });
    await button('Make the token').click();
    await expect(page.getByLabel('The token', { exact: true })).toHaveValue(/^lnm_/);
    await button('Done').click();
    await audit(button('Revoke CI'));
    await signOut(/Ada King/);

    await continueWithProvider('eve@example.com');
    await audit(page.getByText('That account has no invitation'));
    await page.goto(invitation);
    await continueWithProvider('bo@example.com');
    await expect(page).toHaveURL(/\/c\/demo/);
    await link('Inbox').click();
    await button('Mine').click();
    await expect(page.getByText('None of your findings needs attention')).toBeVisible();
    const mine = page.url();
    await button('All').click();
    await rowsOf(page).first().click();
    await expect(button('Dismiss')).toBeDisabled();
    await expect(button('Dismiss')).toHaveAttribute('title', /needs the approver role/);
    await signOut(/Bo Li/);

    await page.goto(mine);
    await fill({ Email: 'ada@example.com', Password: PASSWORD });
    await button('Sign in').click();
    await expect(page).toHaveURL(mine);
    await link('Team').click();
    await button(/^Role of Bo Li/).click();
    await page.getByRole('option', { name: 'Approver' }).click();
    await expect(page.getByText('from viewer to approver')).toBeVisible();
    await link('Inbox').click();
    for (const row of [1, 2]) await page.getByRole('checkbox').nth(row).check();
    await button('Assign').click();
    await page.getByRole('option', { name: 'Bo Li' }).click();
    await expect(rowsOf(page).getByText('Bo Li')).toHaveCount(2);
    await rowsOf(page).first().click();
    await expect(page.getByText('To Bo Li (bo@example.com)')).toBeVisible();
    await page.keyboard.press('i');
    await expect(button('Assigned to Me')).toBeVisible();

    await button(/^Due /).click();
    await fill({
      'Due date': new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10),
      Reason: 'Audit',
    });
    await button('Move').click();
    const history = page.getByRole('list', { name: 'History' });
    await expect(history).toContainText('Due date moved by Ada King');
    await expect(page.getByRole('dialog')).toBeHidden();
    await page.keyboard.press('c');
    await page.keyboard.type('<b>Look</b> @');
    await audit(page.getByRole('option', { name: 'Bo Li' }));
    for (const key of ['ArrowDown', 'Enter', '?', 'Control+Enter']) await page.keyboard.press(key);
    await expect(history).toContainText('<b>Look</b> @Bo Li ?');
    await expect(history.getByTitle('bo@example.com')).toHaveText('@Bo Li');
    await link('My findings').click();
    await audit(page.getByText('1 due within 7 days'));

    await link('Policy').click();
    await page.getByLabel('Who gets the rest').selectOption('bo@example.com');
    await button('Save and rescan').click();
    await expect(page.getByText('No edits')).toBeVisible();
    await link('Overview').click();
    await button('Route unassigned').click();
    await button(/^Route \d+ findings/).click();
    await audit(page.getByText(/^Routed \d+ findings/));
    await expect(page.getByRole('cell', { name: 'Unassigned' })).toBeHidden();
    await page.goto(mine);
    await expect(rowsOf(page)).toHaveCount(1);

    await link('Catalogs').click();
    await button('Who sees Demo').click();
    await button('Chosen members').click();
    await audit(page.getByText('1 person will lose access'));
    await page.getByRole('checkbox', { name: 'Bo Li' }).check();
    await button('Save').click();
    await expect(page.getByText('Members only')).toBeVisible();
    await page.goto(mine);
    await expect(rowsOf(page)).toHaveCount(1);

    await page.context().clearCookies();
    await button('All').click();
    await fill({ Email: 'ada@example.com', Password: PASSWORD });
    await button('Sign in').click();
    await expect(rowsOf(page).first()).toBeVisible();

    // A link, too, leads to signing in and then on to its page.
    await page.context().clearCookies();
    await link('Policy').click();
    await expect(page).toHaveURL(/sign-in\?next=.*policy$/);
    await expect(button('Sign in')).toBeVisible();
  } finally {
    await Promise.all([server.stop(), provider.stop()]);
    scratch.remove();
  }
});
