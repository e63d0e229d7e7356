import { statSync } from 'node:fs';
import { join } from 'node:path';
import { formatNumber } from '@/engine/base/prose';
import { bundleWithDuckDb } from '@/scripts/build-worker';
import { withConsole } from '@/scripts/with-console';
import { type Births, generatePeople } from './people';
import { benchBrowser } from './risk-browser';
import { benchCommand } from './risk-command';

const RUNS: [rows: number, births: Births][] = [
  [1_000_000, 'years'],
  [1_000_000, 'dates'],
  [10_000_000, 'dates'],
];

export async function benchRisk(scratch: string, rounds: number): Promise<void> {
  const [path, bareWorker] = [join(scratch, 'people.csv'), join(scratch, 'bare.js')];
  await bundleWithDuckDb('bench/bare-worker.ts', bareWorker);
  await withConsole('dist/cli.js', join(scratch, 'console'), async (url) => {
    for (const [rows, births] of RUNS) {
      await generatePeople(path, rows, births);
      const isLarge = rows > 1_000_000;
      const size = (statSync(path).size / 1e6).toFixed(0);
      console.log(
        `\nMeasuring ${formatNumber(rows)} rows of 5 columns, with birth ${births}, ${size} MB${isLarge ? ', once' : ''}`,
      );
      await benchCommand(path, isLarge ? 1 : rounds, !isLarge);
      await benchBrowser({ url, bareWorker }, path, isLarge ? 1 : rounds);
    }
    console.log(
      '  At a million rows the budgets are 1.5 times for the command and 3 for the page. At ten million, 3 GB.',
    );
  });
}
