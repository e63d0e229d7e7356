import { readFileSync } from 'node:fs';
import { lineamentJson } from '../test/cli';
import { expect, test } from './fixtures';
import { click, fileOf, linesOf, verdictOf } from './measure-page';

/** Every name and value of the file below holds this, and nothing else does. */
const MARK = /zq(file|col|val)/;
const MARKED = fileOf(
  'zqfile.csv',
  `zqcol_email,zqcol_town,zqcol_gender,zqcol_note\n${linesOf(40, (at) => `zqval${at}@example.com,zqval${at < 2 ? at : 'x'},zqval${at % 2},=zqval()`)}`,
);

test('nothing about a file is sent, shown or stored, from dropping it to downloading its fix', async ({
  page,
  context,
  app,
}) => {
  const requests = [];
  context.on('request', (request) => requests.push(request));
  page.on('websocket', (socket) => expect.soft(socket.url()).toBe('no socket'));
  await page.goto(`${app.server.url}/catalogs`);
  await expect(page.getByRole('list', { name: 'Catalogs' })).toBeVisible();
  expect(requests.filter((request) => /duckdb|worker\.js/.test(request.url()))).toEqual([]);

  const workerScript = context.waitForEvent('response', (response) =>
    response.url().endsWith('/measure/worker.js'),
  );
  await page.getByRole('link', { name: 'Measure a file' }).click();
  expect((await workerScript).headers()['content-security-policy']).toMatch(
    /^default-src 'none'.*connect-src blob:$/,
  );
  const dataTransfer = await page.evaluateHandle(
    ({ name, text }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    { name: MARKED.name, text: String(MARKED.buffer) },
  );
  await page.getByRole('heading', { name: 'singled out' }).dispatchEvent('drop', { dataTransfer });
  await expect(verdictOf(page)).toContainText('2 of these 40 people can be singled out');
  await expect(page.getByText('zqcol_email (an email address)')).toBeVisible();

  await page.getByLabel('Keep zqcol_note').check();
  const downloading = page.waitForEvent('download');
  await click(page, 'Download the fixed CSV');
  const download = await downloading;
  expect(download.suggestedFilename()).toBe('zqfile-mitigated.csv');
  const path = await download.path();
  expect(readFileSync(path, 'utf8')).toMatch(
    /^\ufeffzqcol_town,zqcol_gender,zqcol_note\n\*,zqval0,'=zqval\(\)\n/,
  );
  await expect(page.getByRole('radio', { checked: true })).toHaveAccessibleName(/^1 → 20, keeps \d+%/);
  expect((await lineamentJson(['measure', '--csv', path, '--columns', 'zqcol_town,zqcol_gender'])).minK).toBe(
    20,
  );

  // The work waits in memory while another page is open, and the download is not repeated.
  page.on('download', () => expect.soft('a second download').toBe('none'));
  await page.getByRole('link', { name: 'Catalogs' }).click();
  await expect(page.getByRole('list', { name: 'Catalogs' })).toBeVisible();
  await expect(verdictOf(page)).toBeHidden();
  await page.getByRole('link', { name: 'Measure a file' }).click();
  await expect(verdictOf(page)).toContainText('2 of these 40 people can be singled out');
  await expect(page.getByLabel('Keep zqcol_note')).toBeChecked();
  await click(page, 'Measure the fixed file');
  await expect(verdictOf(page)).toContainText('at least 20');

  expect(await page.content()).not.toContain('zqval');
  const sent = requests.filter((request) => !request.url().startsWith('blob:'));
  for (const request of sent) {
    expect(request.url()).toContain(`${app.server.url}/`);
    expect(JSON.stringify([request.url(), request.headers(), request.postData()])).not.toMatch(MARK);
  }
  expect(sent.some((request) => request.url().endsWith('duckdb.wasm'))).toBe(true);
  const stored = [
    await context.storageState({ indexedDB: true }),
    await page.evaluate(() => ({ ...sessionStorage })),
  ];
  expect(JSON.stringify([page.url(), stored, app.server.output()])).not.toMatch(MARK);

  // The worker cannot even reach the console that served it.
  const reach = (url) =>
    fetch(url).then(
      () => 'reached',
      () => 'blocked',
    );
  page.removeAllListeners('console');
  expect(await page.workers().at(-1).evaluate(reach, `${app.server.url}/api/health`)).toBe('blocked');
});
