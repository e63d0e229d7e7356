import { openAsBlob } from 'node:fs';
import { join, resolve } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { formatNumber } from '@/engine/base/prose';
import { fieldUrn } from '@/engine/catalog/aspects/urn';
import { findChromium } from '@/scripts/find-chromium';
import { withConsole } from '@/scripts/with-console';
import { describeLatency, importExport, latencyOf, recordsOf, timed } from './console-client';
import { generateExport } from './generate';

const CONSUMERS = 2000;
const COLUMNS = 1000;
const DRAG_STEPS = 120;

const urnOf = (table: string): string =>
  `urn:li:dataset:(urn:li:dataPlatform:snowflake,dw.core.${table},PROD)`;

function copyOf(table: string, source: string | null, columns: readonly string[]): object[] {
  const fineGrainedLineages = columns.map((column) => ({
    upstreams: [fieldUrn(urnOf(source ?? ''), column)],
    downstreams: [fieldUrn(urnOf(table), column)],
  }));
  return recordsOf(`dw.core.${table}`, {
    schemaMetadata: { fields: columns.map((fieldPath) => ({ fieldPath })) },
    ...(source && { upstreamLineage: { fineGrainedLineages } }),
  });
}

/** Opens each graph in Chromium and drags it, beside a graph of two cards. */
export function benchWideGraph(scratch: string, datasets: number, rounds: number): Promise<void> {
  const wide = Array.from({ length: COLUMNS }, (_, at) => `measure_${at}`);
  const records = [
    ...[copyOf('small', null, ['amount']), copyOf('small_copy', 'small', ['amount'])],
    ...[copyOf('wide', null, wide), copyOf('wide_copy', 'wide', wide), copyOf('hub', null, ['amount'])],
    ...Array.from({ length: CONSUMERS }, (_, at) => copyOf(`reader_${at}`, 'hub', ['amount'])),
  ];
  const views = [
    ['two cards', 'lineage', 'small', 'amount'],
    ['2,000 consumers', 'lineage', 'hub', 'amount'],
    ['2,000 consumers of a change', 'changes', 'hub', 'amount'],
    ['1,000 columns', 'lineage', 'wide', 'measure_500'],
  ];
  return withConsole(resolve('dist/cli.js'), join(scratch, 'wide'), async (url) => {
    const catalogId = await importExport(url, JSON.stringify(records.flat()));
    const browser = await chromium.launch({ executablePath: findChromium() });
    try {
      console.log('\nA wide graph in Chromium: the time to open it, and its frames while it is dragged');
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      for (const [label = '', route, table = '', column = ''] of views) {
        const open = async (): Promise<void> => {
          await page.goto(
            `${url}/c/${catalogId}/${route}?${new URLSearchParams({ asset: urnOf(table), column })}`,
          );
          await page.locator('[data-link]').first().waitFor({ state: 'attached' });
        };
        // The first visit loads the snapshot and the scripts.
        await open();
        const ms = (await timed(open)).toFixed(0).padStart(6);
        if (label.includes('columns'))
          await page
            .getByRole('button', { name: /more columns/ })
            .first()
            .click();
        console.log(
          `  ${label.padEnd(30)}${ms} ms, frames ${describeLatency(latencyOf(await framesWhileDragging(page)))}`,
        );
      }
      await benchMap(page, url, join(scratch, 'estate.json'), datasets, rounds);
    } finally {
      await browser.close();
    }
  });
}

/** The first visit after a scan also loads the snapshot into the graph thread, so it is told apart. */
async function benchMap(
  page: Page,
  url: string,
  file: string,
  datasets: number,
  rounds: number,
): Promise<void> {
  await generateExport(file, datasets);
  const catalogId = await importExport(url, await openAsBlob(file));
  const open = async (): Promise<void> => {
    await page.goto(`${url}/c/${catalogId}/lineage`);
    await page.locator('[data-group]').first().waitFor({ state: 'attached' });
  };
  const first = await timed(open);
  const times: number[] = [];
  while (times.length < rounds) times.push(await timed(open));
  const label = `map of ${formatNumber(datasets)} tables`.padEnd(30);
  const ms = latencyOf(times).median.toFixed(0).padStart(6);
  console.log(`  ${label}${ms} ms, frames ${describeLatency(latencyOf(await framesWhileDragging(page)))}`);
  console.log(`  ${'its first visit after a scan'.padEnd(30)}${first.toFixed(0).padStart(6)} ms`);
}

async function framesWhileDragging(page: Page): Promise<number[]> {
  const { x = 0, y = 0 } = (await page.locator('.react-flow__pane').boundingBox()) ?? {};
  await page.mouse.move(x + 8, y + 8);
  await page.mouse.down();
  await page.evaluate(
    '{ const note = (time) => { stamps.push(time); requestAnimationFrame(note); }; window.stamps = []; requestAnimationFrame(note); }',
  );
  await page.mouse.move(x + 300, y + 150, { steps: DRAG_STEPS });
  await page.mouse.up();
  const stamps = await page.evaluate<number[]>('stamps');
  return stamps.slice(1).map((stamp, at) => stamp - (stamps[at] ?? stamp));
}
