// Actions that could go astray, and work that could be lost.
import { table, urn } from '../test/records';
import { shop } from '../test/shop';
import { expectAccessible } from './axe';
import { attributesOf, expect, exportFile, hold, importCatalog, rowsOf, test } from './fixtures';
import { click } from './measure-page';

const follow = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();
const toastOf = (page) => page.getByRole('region', { name: 'Notifications' });

test('keys act on the finding in view, and a reason stays a reason, however late an answer comes', async ({
  page,
  app,
}) => {
  await importCatalog(page, app, 'Delayed', shop());
  await follow(page, 'Inbox');
  const rows = rowsOf(page);
  const ids = () => attributesOf(rows, 'data-finding');
  const press = async (keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await expect(rows).toHaveCount(3);
  const [first, second, third] = await ids();

  const accept = await hold(page, /findings\.accept/);
  await press('jajd');
  await page.keyboard.type('a b');
  accept();
  await expect.poll(ids).toEqual([second, third]);
  await page.keyboard.type('ad area');
  await expect(page.getByLabel('Reason')).toHaveValue('a bad area');
  await page.keyboard.press('Escape');
  await expect(rows.first()).toBeFocused();
  await press('a');
  await expect.poll(ids).toEqual([third]);

  await page.goto(`${page.url()}?status=backlog`);
  await expect.poll(ids).toEqual([first, second]);
  await rows.first().click();
  await expect(page.getByRole('button', { name: 'Next finding' })).toBeEnabled();
  const arrive = await hold(page, new RegExp(`${second}.*_rsc=`));
  await press('jd');
  await page.keyboard.type('a rare');
  arrive();
  await expect(page).toHaveURL(new RegExp(second));
  await page.keyboard.type(' reader\n');
  await expect(page.getByText('Dismissed by local user: “a rare reader”')).toBeVisible();
});

test('accepting the backlog keeps to the filter, and can be undone', async ({ page, app }) => {
  const overview = await importCatalog(page, app, 'Filtered', shop());
  await page.goto(`${app.server.url}${overview}/inbox?severity=high`);
  await click(page, 'Accept these as backlog');
  await expect(page.getByRole('dialog')).toContainText('Accept 2 findings');
  await click(page, 'Accept the backlog');
  await expect(toastOf(page)).toContainText('Accepted 2 findings');
  await click(page, 'Undo');
  await expect(rowsOf(page)).toHaveCount(2);
});

test('a quick Save saves what was typed, once, and a double click still shows the secret', async ({
  page,
  app,
}) => {
  const overview = await importCatalog(page, app, 'Hurried', shop());
  const whatIf = { asset: urn('dw.raw.customers'), column: 'email', change: 'rename', to: 'old' };
  await page.goto(`${app.server.url}${overview}/changes?${new URLSearchParams(whatIf)}`);
  const saves = [];
  page.on(
    'request',
    (request) => request.url().endsWith('reviews.save') && saves.push(request.postDataJSON()),
  );
  const save = page.getByRole('button', { name: /^Save/ });
  await expect(save).toBeEnabled();
  await page.getByLabel('New name').fill('newer');
  await save.evaluate((button) => [button.click(), button.click()]);
  await expect(page).toHaveURL(/changes\/\w/);
  expect(saves).toMatchObject([{ change: { to: 'newer' } }]);

  await follow(page, 'Automation');
  await click(page, 'Add a destination');
  await click(page, 'Webhook');
  await page.getByLabel('Address').fill(`${app.server.url}/never-called`);
  await page.getByLabel('Name').fill('Pager');
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  const secret = page.getByRole('figure', { name: 'Signing secret' });
  await expect(secret).toContainText('whsec_');
  // The second click comes after the answer, and lands on whatever is there by then.
  await page.getByRole('button', { name: 'Done' }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.mouse.click(5, 5);
  await expect(secret).toBeVisible();
  await click(page, 'Done');

  await page.getByRole('article', { name: 'Pager' }).getByRole('button', { name: 'Rename' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('On call');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'On call' })).toBeVisible();
});

test('edits to the policy outlive the page, and a version that is saved meanwhile', async ({ page, app }) => {
  const overview = await importCatalog(page, app, 'Edited', table('dw.shop.orders', 'total'));
  const saveElsewhere = async (version, draft) => {
    const data = { catalogId: overview.split('/').at(-1), version, draft };
    await expect(await page.request.post(`${app.server.url}/api/trpc/policy.save`, { data })).toBeOK();
  };
  const phrase = (text) => page.getByRole('button', { name: `Remove ${text}`, exact: true });
  const exclude = async (text) => {
    await page.getByLabel('Never these names').fill(text);
    await page.keyboard.press('Enter');
  };
  await follow(page, 'Policy');
  await exclude('tmp.*, old.*');
  await follow(page, 'Inbox');
  await expect(page).toHaveURL(/inbox/);
  await saveElsewhere(0, { pii: { people: ['guest'] } });
  await page.goto(`${app.server.url}${overview}/policy`);
  for (const text of ['tmp.*', 'old.*', 'guest']) await expect(phrase(text)).toBeVisible();

  await saveElsewhere(1, { scope: { exclude: ['theirs.*'] } });
  await click(page, 'Save and rescan');
  await expect(
    page.getByText('A newer version of the policy also changes “Never these names”'),
  ).toBeVisible();
  await click(page, 'Discard');
  await expect(phrase('theirs.*')).toBeVisible();
  await expect(phrase('tmp.*')).toBeHidden();

  await click(page, 'Add a platform');
  await expect(page.getByRole('main').getByRole('alert')).toHaveText('Platform 1, name: Fill this in.');
  await page.getByLabel('Name of the new platform').fill('Power BI');
  await click(page, 'Save and rescan');
  await expect(page.getByRole('heading', { name: 'No edits' })).toBeVisible();
  await expect(page.getByText('Version 3')).toBeVisible();
});

test('a second choice of files adds to the first', async ({ page, app }) => {
  await page.goto(`${app.server.url}/catalogs`);
  await page.getByLabel('Export files').setInputFiles(exportFile([], '02-data.json'));
  const dialog = page.getByRole('dialog');
  await dialog
    .getByLabel('Export files')
    .setInputFiles(['01-terms.json', 'x.json'].map((name) => exportFile([], name)));
  await click(page, 'Leave out x.json');
  await expect(dialog.getByRole('listitem')).toHaveText(['01-terms.json', '02-data.json']);
  await expect(dialog.getByLabel('Name')).toHaveValue('DataHub export');
  await expectAccessible(page);
});
