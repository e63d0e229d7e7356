import { readFileSync } from 'node:fs';
import { hopKey, hopsOf } from '../engine/catalog/place';
import { lineament, lineamentJson } from '../test/cli';
import { table } from '../test/records';
import { createScratch } from '../test/scratch';
import { shop } from '../test/shop';
import { startStandIn, TOKEN } from '../test/stand-in';
import { attributesOf, expect, exportFile, hold, importCatalog, litLinksOf, rowsOf, test } from './fixtures';

const scratch = createScratch();
test.afterAll(scratch.remove);
const expectedFindings = async () =>
  (await lineamentJson(['scan', '--from', scratch.write('shop.json', shop())])).findings;

/** Opens the first finding, checks its lit edges, dismisses it, and finds it dismissed after a restart. */
async function triageAcrossRestart(page, app, signal) {
  const findings = await expectedFindings();
  await page.getByRole('link', { name: 'Open the inbox' }).click();
  await expect.poll(() => attributesOf(rowsOf(page), 'data-finding')).toEqual(findings.map(({ id }) => id));

  await rowsOf(page).first().click();
  const proofEdges = findings[0].proof.flatMap(hopsOf).map(([from, to]) => hopKey(from, to));
  expect(proofEdges).toHaveLength(2);
  await expect
    .poll(async () => (await attributesOf(litLinksOf(page), 'data-link')).sort())
    .toEqual(proofEdges.sort());
  await expect(
    page.getByText('Assumed copy: its only source has the same name, by the job load_customers.'),
  ).toBeVisible();

  await page.getByRole('button', { name: 'Dismiss' }).click();
  await page.getByLabel('Reason').fill('Masked in the <view>');
  await page.getByRole('dialog').getByRole('button', { name: 'Dismiss' }).click();
  const notice = page.getByText('Dismissed by local user: “Masked in the <view>”');
  await expect(notice).toBeVisible();

  const { pathname } = new URL(page.url());
  await page.goto('about:blank');
  expect(app.server.output()).not.toContain(TOKEN);
  await app.restart(signal);
  await page.goto(app.server.url + pathname);
  await expect(notice).toBeVisible();
  await expect(litLinksOf(page)).toHaveCount(2);
}

test('an imported export: the proof is lit, and a dismissal survives a restart', async ({ page, app }) => {
  await importCatalog(page, app, 'Imported', shop());
  await triageAcrossRestart(page, app, 'SIGTERM');
});

test('a connected DataHub: the same findings, and a dismissal survives a crash', async ({ page, app }) => {
  const standIn = await startStandIn(shop(), { front: 'frontend', mostPerPage: 2 });
  const replies = [];
  page.on(
    'response',
    (response) =>
      response.url().includes('/api/') &&
      response.text().then(
        (text) => replies.push(text),
        () => {},
      ),
  );
  try {
    await page.goto(`${app.server.url}/catalogs`);
    await page.getByRole('button', { name: 'Connect DataHub' }).click();
    await page.getByLabel('Address').fill(standIn.url);
    const check = async (token, verdict) => {
      await page.getByLabel('Access token').fill(token);
      await page.getByRole('button', { name: 'Check connection' }).click();
      await expect(page.getByLabel('Connection checks')).toContainText(verdict);
    };
    await check('wrong', 'DataHub refused the token');
    await check(TOKEN, 'Column lineage covers 3 of 3');
    await expect(page.getByLabel('What this token can do')).toContainText('Follow changes live. Needs');
    await page.getByRole('button', { name: 'Connect and scan' }).click();

    await triageAcrossRestart(page, app, 'SIGKILL');
    await expect(page.getByRole('link', { name: 'Open in DataHub' })).toHaveAttribute(
      'href',
      new RegExp(`^${standIn.url}/dataset/urn%3Ali`),
    );
    expect(replies.filter((text) => text.includes(TOKEN))).toEqual([]);

    await page.getByRole('link', { name: 'Overview' }).click();
    standIn.intercept = ({ url }) => url.includes('scrollId');
    await page.getByRole('button', { name: 'Rescan' }).click();
    await expect(page.getByRole('progressbar', { name: 'Reading datasets (2 of 6)' })).toBeVisible();
    await page.getByRole('button', { name: 'Cancel scan' }).click();
    await expect(page.getByText('The last scan was cancelled.')).toBeVisible();

    let finishScan = () => {};
    const mayFinish = new Promise((resolve) => {
      finishScan = resolve;
    });
    standIn.intercept = ({ url }) => url.includes('scrollId') && mayFinish;
    const sendCancel = await hold(page, /catalogs\.cancelScan/);
    await page.getByRole('button', { name: 'Rescan' }).click();
    await page.getByRole('button', { name: 'Cancel scan' }).click();
    finishScan();
    await expect(page.getByRole('button', { name: 'Rescan' })).toBeEnabled();
    sendCancel();
    await expect(page.getByText('The scan ended before it could be cancelled.')).toBeVisible();
  } finally {
    await standIn.stop();
  }
});

test('a bad file changes nothing, a newer export shows what was fixed, and the catalog can be removed', async ({
  page,
  app,
}) => {
  await importCatalog(page, app, 'Replaced', shop());
  const row = page
    .getByRole('list', { name: 'Catalogs' })
    .getByRole('listitem')
    .filter({ hasText: 'Replaced' });
  const replaceWith = async (file) => {
    await page.getByRole('link', { name: 'Catalogs' }).click();
    await row.getByRole('button', { name: 'Newer export' }).click();
    await page.getByRole('dialog').getByLabel('Export files').setInputFiles(file);
    await page.getByRole('button', { name: 'Import and scan' }).click();
  };

  await replaceWith(exportFile('[{"entityUrn": ', 'cut.json'));
  await expect(row).toContainText('cut.json is truncated');
  await row.getByRole('link', { name: 'Replaced' }).click();
  await expect(page.getByText('3 findings need attention')).toBeVisible();

  await replaceWith(exportFile(table('unrelated', 'id'), 'part.json'));
  await expect(row).toContainText('Nothing was replaced. The source now lacks');
  await expect(row.getByRole('button', { name: 'Replace it anyway' })).toBeVisible();

  await replaceWith(exportFile(shop({ isLabelled: true })));
  await row.getByRole('link', { name: 'Replaced' }).click();
  await expect(page.getByText('Fixed since the previous scan (1)')).toBeVisible();

  await page.getByRole('link', { name: 'Catalogs' }).click();
  await row.getByRole('button', { name: 'Remove Replaced' }).click();
  await page.getByRole('button', { name: 'Remove catalog' }).click();
  await expect(row).toHaveCount(0);

  await page.getByRole('link', { name: 'Open the trail of Replaced' }).click();
  await expect(page.getByText('Removed the catalog Replaced')).toBeVisible();
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Export JSON' }).click();
  expect((await lineament(['verify', await (await download).path()])).stdout).toContain('is unbroken');
});

test('the inbox: keys, bulk actions, filters in the URL, grouping, export and the backlog', async ({
  page,
  app,
}) => {
  await importCatalog(page, app, 'Triaged', shop());
  await page.getByRole('link', { name: 'Open the inbox' }).click();
  const rows = rowsOf(page);
  await expect(rows).toHaveCount(3);

  for (const key of 'jxjxd') await page.keyboard.press(key);
  await page
    .getByRole('dialog', { name: 'Dismiss 2 findings' })
    .getByLabel('Reason')
    .pressSequentially('a jaded reader\n');
  await expect(rows).toHaveCount(1);
  await expect(rows).toBeFocused();
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(rows).toHaveCount(3);

  await page.getByRole('button', { name: 'Severity' }).click();
  await page.getByRole('option', { name: 'High' }).click();
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Group' }).click();
  await page.getByRole('option', { name: 'Detector' }).click();
  await expect(page).toHaveURL(/group=detector/);
  await page.reload();
  await expect(page.getByRole('heading', { level: 2 })).toHaveText([
    'Unlabelled personal data',
    'Broken lineage',
  ]);

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export CSV' }).click();
  expect(
    readFileSync(await (await download).path(), 'utf8')
      .trim()
      .split('\r\n'),
  ).toHaveLength(3);

  await page.keyboard.press('j');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Next finding' })).toBeEnabled();
  await page.keyboard.press('j');
  await expect(page.getByRole('heading', { name: 'Deleted dataset rates is still read' })).toBeVisible();
  await page.keyboard.press('u');
  await expect(rows).toHaveCount(2);
  await page.keyboard.press('/');
  await page.keyboard.type('rate');
  await expect(rows).toHaveCount(1);
  // An older URL from the router must not cost what was typed.
  await expect(page).toHaveURL(/q=rate/);
  await page.evaluate(() => history.pushState(null, '', location.href.replace('q=rate', 'q=r')));
  await expect(page).toHaveURL(/q=rate/);
  await page.keyboard.type('s');
  await expect(page).toHaveURL(/q=rates/);
  await expect(rows).toHaveCount(1);

  await page.getByRole('button', { name: 'Clear' }).click();
  await page.getByRole('button', { name: 'Accept all as backlog' }).click();
  await page.getByRole('button', { name: 'Accept the backlog' }).click();
  await page.getByRole('button', { name: 'Show the backlog' }).click();
  await expect(rows).toHaveCount(3);
});
