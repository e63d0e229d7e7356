import { type Browser, chromium, type Page } from '@playwright/test';
import { findChromium } from '@/scripts/find-chromium';
import { type Measurement, peakOf, summarise } from './measure';
import { bareQuery } from './people';

const TIMEOUT_MS = 600_000;

export interface Site {
  url: string;
  /** The bundle of `bare-worker.ts`. */
  bareWorker: string;
}

export async function benchBrowser(site: Site, path: string, rounds: number): Promise<void> {
  const ours: (Measurement & { longestTask: number })[] = [];
  const bare: Measurement[] = [];
  for (let round = 0; round < rounds; round++) {
    ours.push(await inNewBrowser((page) => measureOnPage(page, site, path)));
    bare.push(await inNewBrowser((page) => runBareQuery(page, site, path)));
  }
  const ratio = summarise('the page', ours) / summarise('bare DuckDB-WASM GROUP BY', bare);
  const longestTask = Math.max(...ours.map((each) => each.longestTask));
  console.log(
    `  The page takes ${ratio.toFixed(1)} times the bare query. Its longest task took ${longestTask > 0 ? longestTask.toFixed(0) : 'under 50'} ms.`,
  );
}

/** From choosing the file until the verdict shows. A sample goes first, so that the engine has started. */
async function measureOnPage(
  page: Page,
  { url }: Site,
  path: string,
): Promise<{ seconds: number; longestTask: number }> {
  const verdict = page.getByRole('status', { name: 'Verdict' });
  await page.goto(`${url}/measure`);
  await page.getByRole('button', { name: 'generalised' }).click();
  await verdict.waitFor();
  const tasks = await page.evaluateHandle(() => {
    const durations = [0];
    new PerformanceObserver((list) =>
      durations.push(...list.getEntries().map(({ duration }) => duration)),
    ).observe({
      type: 'longtask',
    });
    return durations;
  });
  const start = performance.now();
  await page.getByLabel('CSV file').setInputFiles(path);
  // Polled on each frame, since a locator waits up to half a second between looks.
  await page.waitForFunction(() =>
    document.querySelector('[aria-label=Verdict]')?.textContent?.includes('marital_status'),
  );
  return { seconds: (performance.now() - start) / 1000, longestTask: Math.max(...(await tasks.jsonValue())) };
}

async function runBareQuery(
  page: Page,
  { url, bareWorker }: Site,
  path: string,
): Promise<{ seconds: number }> {
  await page.route('**/bare', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<input type="file">' }),
  );
  await page.route('**/bare.js', (route) => route.fulfill({ path: bareWorker }));
  await page.goto(`${url}/bare`);
  await page.locator('input').setInputFiles(path);
  const seconds = await page.locator('input').evaluate(async (input: HTMLInputElement, sql) => {
    const worker = new Worker('/bare.js');
    worker.postMessage({
      wasm: await (await fetch('/measure/duckdb.wasm')).blob(),
      file: input.files?.[0],
      sql,
    });
    return new Promise<number>((resolve) => worker.addEventListener('message', ({ data }) => resolve(data)));
  }, bareQuery('people.csv'));
  return { seconds };
}

async function inNewBrowser<Result>(
  task: (page: Page) => Promise<Result>,
): Promise<Result & Pick<Measurement, 'peakMegabytes'>> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(TIMEOUT_MS);
    return { ...(await task(page)), peakMegabytes: await peakOfTab(browser) };
  } finally {
    await browser.close();
  }
}

/** The tab's process holds its workers too. */
async function peakOfTab(browser: Browser): Promise<number | null> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const peaks = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => peakOf(id) ?? 0);
  return Math.max(...peaks) || null;
}
