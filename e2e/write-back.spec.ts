import { readFileSync } from 'node:fs';
import { essenceOf, ticked } from '../test/approving';
import { broken, CUSTOMERS, columnLabels, OWNED, people, unlabelled } from '../test/faulty-records';
import { aspects, table, tags } from '../test/records';
import { startStandIn, TOKEN } from '../test/stand-in';
import { test as base, expect, importCatalog, rowsOf } from './fixtures';

const plain = (records) => JSON.parse(JSON.stringify(records.flat()));

async function call(app, path, input) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${app.server.url}/api/trpc/${path}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(input),
  });
  const { result, error } = await response.json();
  if (error) throw new Error(error.message);
  return result.data;
}

const test = base.extend({
  /** Connects the console to a stand-in with these records, and opens its overview. */
  connect: async ({ app, page }, use) => {
    const opened = [];
    await use(async (records) => {
      const standIn = await startStandIn(plain(records));
      const catalogId = await call(app, 'catalogs.connect', {
        name: 'Production',
        url: standIn.url,
        token: TOKEN,
      });
      opened.push({ standIn, catalogId });
      await page.goto(`${app.server.url}/c/${catalogId}`);
      await expect(page.getByRole('link', { name: 'Open the inbox' })).toBeVisible();
      return { standIn, catalogId };
    });
    await page.goto('about:blank');
    for (const { standIn, catalogId } of opened) {
      await call(app, 'catalogs.remove', { catalogId });
      await standIn.stop();
    }
  },
});

// This file is the longest and the last, so the workers share its tests.
test.describe.configure({ mode: 'parallel' });

async function openFirstFinding(page) {
  await page.getByRole('link', { name: 'Open the inbox' }).click();
  await rowsOf(page).first().click();
  await page.getByText('Show before and after').click();
  return page.getByRole('region', { name: 'Proposal' });
}

test('a proposal says what the token may not write, and offers to leave that out', async ({
  page,
  connect,
}) => {
  const { standIn } = await connect(broken());
  standIn.denied.add('EDIT_ENTITY');
  const proposal = await openFirstFinding(page);
  await proposal.getByRole('checkbox', { name: /^Raise an incident/ }).check();
  await expect(proposal).toContainText(/refuse 1 of these \d changes.*needs Edit Entity on incidents/);
  await proposal.getByRole('button', { name: 'Leave it out' }).click();
  await expect(proposal.getByRole('checkbox', { name: /^Raise an incident/ })).not.toBeChecked();
  await expect(proposal).not.toContainText('Edit Entity');
});

test('an approval is verified and undone, and a tag that was there survives every step', async ({
  page,
  connect,
}) => {
  const { standIn } = await connect(unlabelled());
  const before = essenceOf(standIn.entities);
  const labels = () => columnLabels(standIn.entities.get(CUSTOMERS));
  const proposal = await openFirstFinding(page);
  await expect(proposal.locator('[data-step=fix]').first()).toHaveText(
    /customers\.emailBefore:FinanceAfter:FinancePII/,
  );
  await expect(proposal.getByText('No track record yet')).toBeVisible();
  expect(labels()).toEqual({ email: ['Finance'] });

  await proposal.getByRole('button', { name: 'Approve 3 changes' }).dblclick();
  await expect(proposal.getByText('Verified', { exact: true })).toBeVisible();
  expect(labels()).toEqual({
    email: ['Finance', 'PII', 'Email Address'],
    phone: ['PII', 'Phone Number'],
    date_of_birth: ['PII', 'Date of Birth'],
  });
  expect(standIn.writes.map(({ name }) => name).sort()).toEqual([
    ...Array(6).fill('addTags'),
    ...Array(4).fill('createTag'),
  ]);

  await expect(page.getByText('This is no longer a problem.')).toBeVisible();
  await expect(page.getByRole('blockquote')).toBeHidden();

  standIn.sabotage = ({ isWrite }) => isWrite && 403;
  await proposal.getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(proposal.getByText('6 of 6 writes could not be reverted.')).toBeVisible();
  await page.getByRole('link', { name: 'Audit trail' }).click();
  const entries = page.getByRole('list', { name: 'Audit trail' }).getByRole('button');
  await expect(entries.filter({ hasText: 'Undo failed' })).toHaveCount(1);
  await page.goBack();

  standIn.sabotage = null;
  await proposal.getByRole('button', { name: 'Retry' }).click();
  await expect(proposal.getByText('Undone', { exact: true })).toBeVisible();
  await expect(proposal.getByText('1 of 1 verified, none regressed, 1 undone')).toBeVisible();
  await expect(page.getByRole('list', { name: 'History' })).toContainText('Its fix was undone.');
  expect(essenceOf(standIn.entities)).toEqual(before);
  expect(labels().email).toEqual(['Finance']);

  await page.getByRole('link', { name: 'Audit trail' }).click();
  await expect(entries.filter({ hasNotText: 'Scanned' })).toHaveText([
    /Retried/,
    /Undone/,
    /Verified/,
    /Approved.*local user/,
  ]);
  await page.getByRole('link', { name: 'Track record' }).click();
  await expect(page.getByRole('heading', { name: 'No fix holds: 1 was undone' })).toBeVisible();
  await page.getByRole('link', { name: 'Overview' }).click();
  await expect(page.getByText('New or worse since the previous scan (0)')).toBeVisible();
});

test('a finding that a looser policy hides is set aside, not fixed, and offers nothing to approve', async ({
  app,
  page,
  connect,
}) => {
  const { catalogId } = await connect(unlabelled());
  const classes = ['email', 'phone', 'date_of_birth'].map((column) => ({
    asset: CUSTOMERS,
    column,
    category: 'none',
  }));
  await call(app, 'policy.save', { catalogId, version: 0, draft: { pii: { classes } } });
  await page.reload();
  await expect(page.getByText('Set aside by the policy, not fixed (1)')).toBeVisible();
  await expect(page.getByText('Fixed since the previous scan (0)')).toBeVisible();
  await page.getByRole('link', { name: /Unlabelled personal data/ }).click();
  await expect(page.getByText(/^Set aside by the policy: /)).toBeVisible();
  await expect(page.getByRole('region', { name: 'Proposal' })).toBeHidden();
});

test('a preview that is out of date is refused, and a refused write is named and retried', async ({
  page,
  connect,
}) => {
  const { standIn } = await connect(unlabelled());
  const proposal = await openFirstFinding(page);
  await proposal.getByLabel(/: Snowflake customers\.date_of_birth$/).uncheck();
  const edited = { editableSchemaFieldInfo: [{ fieldPath: 'phone', globalTags: tags(['Finance']) }] };
  standIn.ingest(aspects(CUSTOMERS, { editableSchemaMetadata: edited }));
  await proposal.getByRole('button', { name: 'Approve 2 changes' }).click();
  await expect(proposal.getByRole('alert')).toContainText('has changed since your preview');
  await expect(proposal.locator('[data-step=fix]').nth(1)).toContainText('Before:Finance');
  expect(standIn.writes).toEqual([]);

  let calls = 0;
  standIn.sabotage = ({ name }) => (name === 'addTags' && calls++ === 3 ? 403 : null);
  await proposal.getByRole('button', { name: 'Approve 2 changes' }).click();
  await expect(proposal.getByRole('list', { name: 'Writes' }).getByRole('listitem').first()).toContainText(
    /Failed.*customers\.phone.*Edit Dataset Column Tags/,
  );
  await expect(page.getByRole('link', { name: '1 approval failed' })).toBeVisible();
  await proposal.getByRole('button', { name: 'Retry' }).click();
  await expect(proposal.getByText('Verified', { exact: true })).toBeVisible();
  expect(columnLabels(standIn.entities.get(CUSTOMERS))).toEqual({
    phone: ['Finance', 'PII', 'Phone Number'],
    email: ['PII', 'Email Address'],
  });
});

test('with the console killed at each request of a write in turn, every change is made once', async ({
  app,
  page,
  connect,
}) => {
  test.setTimeout(360_000);
  const { standIn, catalogId } = await connect(broken());
  await page.goto('about:blank');
  const [preview] = (await call(app, 'approvals.queue', { catalogId })).proposals;
  const isWanted = ({ action }) => /incident|property|document/.test(action);

  // Each write is killed on its way, and again when it has landed but is not yet read back.
  const killedAt = [];
  let killed = Promise.resolve();
  standIn.sabotage = ({ name, isWrite }) => {
    const moment = `${standIn.writes.length} ${isWrite ? 'write' : name}`;
    const isStep = isWrite || (name === 'batchGet' && standIn.writes.length > 0);
    if (!isStep || killedAt.includes(moment)) return null;
    killedAt.push(moment);
    killed = killed.then(() => app.restart('SIGKILL'));
    return new Promise(() => {});
  };
  await call(app, 'approvals.approve', { catalogId, items: [ticked(preview, isWanted)] });

  const status = async () => {
    await killed;
    return (await call(app, 'approvals.list', { catalogId }).catch(() => null))?.approvals[0].status;
  };
  await expect.poll(status, { timeout: 300_000 }).toBe('confirmed');
  expect(killedAt).toEqual([0, 1, 2, 3].flatMap((done) => [`${done} write`, `${done + 1} batchGet`]));
  expect(standIn.writes.map(({ name }) => name)).toEqual([
    'incident',
    'createStructuredProperty',
    'upsertStructuredProperties',
    'createDocument',
  ]);

  // What landed just before a kill is still known to be ours.
  const { approvals } = await call(app, 'approvals.list', { catalogId });
  standIn.sabotage = null;
  await call(app, 'approvals.undo', { catalogId, approvalId: approvals[0].id });
  const untouched = await startStandIn(plain(broken()));
  await expect.poll(() => essenceOf(standIn.entities)).toEqual(essenceOf(untouched.entities));
  await untouched.stop();
});

test('200 findings are approved at once, with progress, while the console stays in use', async ({
  page,
  connect,
}) => {
  const tables = Array.from({ length: 200 }, (_, at) =>
    table(`dw.crm.customers_${at}`, ['code "Holds personal data."'], OWNED),
  );
  const { standIn } = await connect([...people(), ...tables]);
  let resume = () => {};
  const halfWay = new Promise((resolve) => {
    resume = resolve;
  });
  standIn.sabotage = ({ isWrite }) => (isWrite && standIn.writes.length >= 100 ? halfWay : null);

  await page.getByRole('link', { name: /^Approvals/ }).click();
  await page.getByLabel('Select all that are ready').check();
  await page.getByRole('button', { name: 'Approve 200 proposals (200 changes)' }).click();
  await expect(page.getByText('Approved 200 proposals.')).toBeVisible({ timeout: 90_000 });
  await expect(
    page.getByRole('progressbar', { name: /Writing and confirming: 2\d\d of 400 writes/ }),
  ).toBeVisible({ timeout: 90_000 });
  await page.getByRole('link', { name: /^Inbox/ }).click();
  await expect(page.getByText('200 findings, most urgent first')).toBeVisible();

  resume();
  await page.getByRole('link', { name: 'Track record' }).click();
  await expect(page.getByRole('heading', { name: '200 of 200 fixes were verified' })).toBeVisible();
  expect(standIn.writes.filter(({ name }) => name === 'addTags')).toHaveLength(200);
});

test('on a local catalog, decisions enter the policy, and the changes and the policy download', async ({
  page,
  app,
}) => {
  const download = async (name) => {
    const [file] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name }).click(),
    ]);
    return readFileSync(await file.path(), 'utf8');
  };
  await importCatalog(
    page,
    app,
    'Local',
    plain([...unlabelled(), table('dw.hr.doors', 'badge_number, holder', OWNED)]),
  );
  const proposal = await openFirstFinding(page);
  await proposal.getByRole('button', { name: 'Not personal data' }).nth(1).click();
  await page.getByLabel('Reason').fill('The switchboard.');
  await page.getByRole('button', { name: 'Record the decision' }).click();
  await proposal.getByRole('button', { name: 'Approve 2 changes' }).click();
  await expect(proposal.getByText('Verified', { exact: true })).toBeVisible();
  await page.getByRole('link', { name: /^Approvals/ }).click();
  const changes = JSON.parse(await download('Export changes for DataHub'));
  expect(changes.map(({ changeType, aspectName }) => `${changeType} ${aspectName}`).sort()).toEqual([
    ...Array(3).fill('CREATE tagProperties'),
    ...Array(4).fill('PATCH editableSchemaMetadata'),
  ]);

  await page.getByRole('link', { name: 'Policy' }).click();
  await expect(page.getByRole('list', { name: 'Exceptions' })).toContainText(
    'customers.phone“The switchboard.” by local user',
  );
  await page.getByLabel('More personal column names').fill('badge number');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('list', { name: 'Findings added' })).toContainText(
    'Unlabelled personal data in doors',
  );
  await page.getByRole('button', { name: 'Add an exception' }).click();
  await page.getByRole('button', { name: /^Force/ }).click();
  await page.getByRole('button', { name: /^Asset or column/ }).click();
  await page.getByRole('combobox', { name: /Search/ }).fill('holder');
  await page.getByRole('option', { name: /holder/ }).click();
  await page.getByLabel('Reason').fill('It is a name.');
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await page.getByRole('button', { name: 'Save and rescan' }).click();
  await expect(page.getByText('Version 2')).toBeVisible();
  expect(await download('Export')).toMatch(/badge number[\s\S]*The switchboard[\s\S]*column: holder/);
  await page.getByRole('link', { name: /^Inbox/ }).click();
  await expect(rowsOf(page)).toHaveText([/badge_number and holder/]);
});

test("approved labels download as a patch to the demo's dbt project", async ({ page, app }) => {
  const catalogId = await call(app, 'catalogs.addDemo');
  await page.goto(`${app.server.url}/c/${catalogId}/approvals`);
  const proposal = page
    .getByRole('listitem')
    .filter({ hasText: /Label \d+ columns? as/ })
    .first();
  await proposal.getByRole('button', { name: /^Approve \d+ change/ }).click();
  await page.getByRole('button', { name: 'Approved', exact: true }).click();
  await expect(page.getByText('Verified', { exact: true })).toBeVisible();
  await page.getByRole('button', { name: 'Labels for dbt' }).click();
  await expect(page.getByText(/^It tags \d+ columns?/)).toBeVisible();
  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Patch', exact: true }).click();
  expect(readFileSync(await (await downloading).path(), 'utf8')).toMatch(/^\+.*tags: .*Email Address/m);
  await call(app, 'catalogs.remove', { catalogId });
});
