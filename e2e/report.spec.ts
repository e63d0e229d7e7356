import { readFile } from 'node:fs/promises';
import { shop } from '../test/shop';
import { expectAccessible } from './axe';
import { expect, importCatalog, test } from './fixtures';

test.use({ timezoneId: 'Asia/Tokyo' });

test('a report opens the list behind a figure, and is shared, printed and saved', async ({ page, app }) => {
  const overview = await importCatalog(page, app, 'Reported', shop());
  await page.getByRole('link', { name: 'Report', exact: true }).click();
  await expect(page).toHaveURL(/since=\d+-\d+-01&until=[\d-]+&timeZone=Asia/);
  // The month may turn while this runs.
  await page.getByLabel('First day').fill('2020-01-01');
  await page.getByLabel('Last day').fill('2999-01-01');
  await expect(page.getByText('1 Jan 2020 to')).toBeVisible();
  await expect(page.getByRole('heading', { name: /findings were opened, and none was fixed/ })).toBeVisible();
  await expectAccessible(page);

  const tile = page.getByRole('button', { name: /^Opened \d+/ });
  const opened = Number((await tile.innerText()).replace(/\D/g, ''));
  await tile.click();
  await expect(page).toHaveURL(/list=opened/);
  await page.reload();
  await expect(page.getByRole('dialog').getByRole('row')).toHaveCount(1 + opened);
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await page.locator('.recharts-area-dots circle').last().click();
  await expect(page).toHaveURL(/list=open&step=\d/);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.getByText('The charts as a table').press('Enter');
  const point = page.locator('details', { hasText: 'The charts as a table' }).getByRole('button').last();
  const open = Number(await point.innerText());
  await point.press('Enter');
  await expect(page.getByRole('dialog').getByRole('row')).toHaveCount(1 + open);
  await page.keyboard.press('Escape');

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Workbook' }).click();
  expect((await readFile(await (await download).path(), 'latin1')).slice(0, 2)).toBe('PK');

  await page.emulateMedia({ media: 'print' });
  await expect(page.getByLabel('First day')).toBeHidden();
  await expect(page.getByRole('heading', { name: 'How it is counted' })).toBeVisible();

  await page.goto(`${app.server.url}${overview}/report?since=2020-01-01&until=2020-01-31`);
  await expect(page.getByText("The catalog had not been scanned by this period's end.")).toBeVisible();
  await expect(tile).toHaveCount(0);
});
