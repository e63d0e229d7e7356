import { join, resolve } from 'node:path';
import { formatNumber } from '@/engine/base/prose';
import { reportWorkbook } from '@/engine/reports/period/report-workbook';
import { withConsole } from '@/scripts/with-console';
import { apiAt, importExport, latencyOf, timed } from './console-client';
import { unlabelledTables } from './inbox';

/** Ten findings for each of `--datasets`, all of them accepted, so that the trail holds each three times. */
export async function benchReport(scratch: string, datasets: number, rounds: number): Promise<void> {
  await withConsole(resolve('dist/cli.js'), join(scratch, 'report'), async (url) => {
    const api = apiAt(url);
    const catalogId = await importExport(url, unlabelledTables(10 * datasets));
    const findings = await api.findings.accept.mutate({ catalogId, ids: null });
    console.log(`\nA report on ${formatNumber(findings)} findings`);
    const measure = async (name: string, call: () => Promise<unknown>): Promise<void> => {
      const times: number[] = [];
      for (let round = 0; round < rounds; round++) times.push(await timed(call));
      console.log(`  ${name.padEnd(14)}${latencyOf(times).median.toFixed(0).padStart(6)} ms`);
    };
    // The baseline reads the same trail, and works nothing out.
    await measure('the bare trail', async () =>
      (await fetch(`${url}/api/catalogs/${catalogId}/audit`)).blob(),
    );
    const running = { catalogId, since: '2000-01-01' };
    await measure('the figures', () => api.report.summary.query(running));
    const period = { ...running, until: (await api.report.summary.query(running)).period.until };
    await measure('a list', () => api.report.list.query({ ...period, choice: { list: 'accepted' } }));
    await measure('the workbook', async () => reportWorkbook(await api.report.whole.query(period)));
  });
}
