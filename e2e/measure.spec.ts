import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { lineamentJson } from '../test/cli';
import { readWorkbook, writeWorkbook } from '../test/openpyxl/workbooks';
import { createScratch } from '../test/scratch';
import { expectAccessible } from './axe';
import { expect, test } from './fixtures';
import { alertOf, choose, click, fileOf, linesOf, settled, verdictOf } from './measure-page';

const scratch = createScratch();
test.afterAll(scratch.remove);

async function figuresOf(page) {
  await settled(page);
  const pairs = await page
    .locator('dl > div')
    .evaluateAll((tiles) =>
      tiles.map(({ children: [name, value] }) => [
        name.textContent,
        Number(value.textContent.replaceAll(',', '')),
      ]),
    );
  return Object.fromEntries(pairs);
}

test('the page and the command line agree on every sample, and generalising flips the verdict', async ({
  page,
  app,
}) => {
  await page.goto(`${app.server.url}/measure`);
  const samples = page.getByRole('main').getByRole('listitem').getByRole('button');
  await expect(samples).toHaveCount(readdirSync('public/samples').length);
  const verdicts = [];
  for (let at = 0; at < 3; at++) {
    await samples.nth(at).click();
    await expect(verdictOf(page)).toBeVisible();
    const figures = await figuresOf(page);
    const ticked = await page
      .getByRole('complementary')
      .getByRole('checkbox', { checked: true })
      .evaluateAll((boxes) => boxes.map((box) => box.ariaLabel));
    const args = [
      '--csv',
      `public/samples/${await page.getByText(/^[\w-]+\.csv$/).textContent()}`,
      '--columns',
      String(ticked),
    ];
    for (const role of ['Sensitive', 'Person']) {
      const name = await page
        .getByLabel(`${role} column`)
        .evaluate((select) => select.value && select.selectedOptions[0].text);
      if (name) args.push(`--${role.toLowerCase()}`, name);
    }
    const result = await lineamentJson(['measure', ...args]);
    expect(figures).toMatchObject({
      [result.people ? 'People' : 'Rows']: result.total,
      Groups: result.classes,
      'Smallest group': result.minK,
      Unique: result.unique,
      'In groups below 5': result.belowK,
      'Sensitive values': result.distinctL,
    });
    await expect(verdictOf(page)).toContainText(new RegExp(`^ ?${result.verdict}`, 'i'));
    if (result.verdict !== 'clear') {
      const { best } = await lineamentJson(['mitigate', ...args]);
      await expect(
        page.getByText(`1 → ${best.minK}, keeps ${Math.round(best.utility * 100)}%`).first(),
      ).toBeVisible();
    }
    verdicts.push(result.verdict);
    await click(page, 'Close the file');
  }
  expect(verdicts).toEqual(['critical', 'clear', 'elevated']);
});

test('columns, k, pins and hierarchies change the answer, and the fixed file measures clear', async ({
  page,
  app,
}) => {
  await page.goto(`${app.server.url}/measure`);
  await choose(page, 'public/samples/members.csv');
  await expect(verdictOf(page)).toContainText('Every one of these 120 people is unique');
  await page.getByRole('checkbox', { name: 'birth_date', exact: true }).uncheck();
  await expect(verdictOf(page)).toContainText('Everyone blends into a group of at least 5');
  await page.getByLabel('Smallest safe group').fill('6');
  await expect(verdictOf(page)).toContainText('in groups of fewer than 6');
  await page.getByRole('checkbox', { name: 'birth_date', exact: true }).check();

  await page.getByText('Pin a column, or change').click();
  await page.getByLabel('Pin birth_date').selectOption('Unchanged');
  await expect(page.getByText('No fix reaches the target of 6')).toBeVisible();
  await page.getByLabel('Pin birth_date').selectOption('Decade only');
  await page.getByLabel('Hierarchy of gender').setInputFiles(fileOf('half.csv', 'female;*\n'));
  await expect(alertOf(page)).toContainText('lacks 1 value of the column "gender"');
  await click(page, 'Remove the hierarchy of gender');
  await expect(page.getByRole('radio', { checked: true })).toHaveAccessibleName(
    /1 → 10.*birth_date: decade only/,
  );

  await page.emulateMedia({ media: 'print' });
  await expect(page.getByText('Re-identification risk of members.csv')).toBeVisible();
  await expect(page.getByText('does not prove that the file is anonymous')).toBeVisible();
  await expect(page.getByRole('button')).toHaveCount(0);
  await page.emulateMedia({ media: 'screen' });

  await click(page, 'Measure the fixed file');
  await expect(verdictOf(page)).toContainText('Everyone blends into a group of at least 10');
  await expect(page.getByLabel('Smallest safe group')).toHaveValue('6');
});

test('after each bad file, and after cancelling, the next file works', async ({ page, app }) => {
  const huge = scratch.write("it's huge.csv", 'a,b\n');
  truncateSync(huge, 1.5e9);
  const many = `zip,age\n${linesOf(200_000, (at) => `${at % 100},${at % 7}`)}`;
  await page.goto(`${app.server.url}/measure`);
  for (const [file, cause] of [
    [fileOf('book.xlsx', 'PK\x03\x04\x14\0\0\0'), 'Save it as .xlsx or CSV'],
    [huge, `lineament measure --csv 'it'\\''s huge.csv'`],
    [fileOf('a.parquet', 'PAR1\x15\x04'), 'lineament measure --csv a.parquet'],
    [fileOf('ragged.csv', `${many}zqval\n1,2\n`), 'line 200002 has 1 value'],
  ]) {
    await choose(page, file);
    await expect(alertOf(page)).toContainText(cause);
    await expect(alertOf(page)).not.toContainText('zqval');
  }
  // A word at the end of a column of numbers, where DuckDB-WASM would stop early and say nothing.
  await choose(page, fileOf('late.csv', Buffer.from(`Report\n${many}N/A,caf\xe9\n`, 'latin1')));
  await expect(verdictOf(page)).toContainText('1 of these 200,001 people');
  await expect(page.getByText('read as Windows-1252')).toBeVisible();

  // Held back, so that the file is still opening when it is cancelled.
  const held = [];
  await page.route('**/duckdb.wasm', (route) => held.push(route), { times: 1 });
  await click(page, 'Close the file');
  await choose(page, 'public/samples/members.csv');
  await expect(page.getByRole('progressbar')).toBeVisible();
  await expect.poll(() => held.length).toBe(1);
  await click(page, 'Cancel');
  await choose(page, fileOf('plain.csv', many));
  await expect(verdictOf(page)).toContainText('Everyone blends into a group of at least 285');
});

test('a workbook is fixed sheet by sheet, and its names pass only after two ticks', async ({ page, app }) => {
  const staff = Array.from({ length: 60 }, (_, at) => [`Zq ${at}`, 20 + at, ['f', 'm'][at % 2], at % 3]);
  const book = await writeWorkbook(join(scratch.folder, 'staff.xlsx'), {
    Sites: [['Wer', 'Gender'], ...staff.map(([name, , gender]) => [name, gender])],
    Staff: [['Wer', 'Age', 'Gender', 'Rating'], ...staff],
  });
  const downloaded = async () => {
    const downloading = page.waitForEvent('download');
    await click(page, 'Download the fixed workbook');
    const download = await downloading;
    const path = join(scratch.folder, download.suggestedFilename());
    await download.saveAs(path);
    return (await readWorkbook(path)).Mitigated.slice(0, 2);
  };
  await page.goto(`${app.server.url}/measure`);
  await choose(page, book);
  await expect(verdictOf(page)).toContainText(
    /Clear on the measured columns only.*still holds nearly unique columns/,
  );
  await page.getByLabel('Sheet').selectOption('Staff');
  await expect(verdictOf(page)).toContainText('Every one of these 60 people is unique');
  expect(await downloaded()).toEqual([
    ['Age', 'Gender'],
    ['20 to 24', '*'],
  ]);

  await page.getByLabel('Keep Rating').check();
  await page.getByLabel('Keep Wer').check();
  await expect(page.getByText('Wer holds a different value for most people')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Download the fixed' })).toBeDisabled();
  await page.getByLabel('Write it anyway').check();
  expect(await downloaded()).toEqual([
    ['Wer', 'Age', 'Gender', 'Rating'],
    ['Zq 0', '20 to 24', '*', 0],
  ]);
});

test('a packed file opens, and its encoding can be stated', async ({ page, app }) => {
  const text = `gender;caf\x8e\n${linesOf(10, () => 'f;1')}`;
  await page.goto(`${app.server.url}/measure`);
  await choose(page, fileOf('a.csv.gz', gzipSync(Buffer.from(text, 'latin1'))));
  await expect(verdictOf(page)).toContainText('Everyone blends into a group of at least 10');
  await page.getByLabel('Encoding').selectOption('Windows-1251 (Cyrillic)');
  await expect(page.getByRole('checkbox', { name: 'cafЋ' })).toBeVisible();
  await page.getByLabel('Encoding').selectOption('UTF-8');
  await expect(alertOf(page)).toContainText('is not UTF-8');
  await page.getByLabel('Encoding').selectOption('Automatic');
  await expect(verdictOf(page)).toBeVisible();
});

test('axe reports nothing on the measure page, in either theme', async ({ page, app }) => {
  const audit = async (ready) => {
    await expect(ready).toBeVisible();
    await settled(page);
    await page.waitForFunction(() => document.getAnimations().length === 0);
    await expectAccessible(page);
  };
  await page.goto(`${app.server.url}/measure`);
  await choose(page, fileOf('a.parquet', 'PAR1\x15\x04'));
  await audit(alertOf(page));
  await click(page, 'Clinic visits');
  await page.getByText('Pin a column, or change').click();
  await page.getByLabel('Keep email').check();
  await audit(page.getByLabel('Write it anyway'));
  await choose(page, fileOf('colours.csv', 'colour\nred\n'));
  await audit(page.getByText('Nothing is measured yet'));
});
