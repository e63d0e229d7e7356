import { existsSync, openAsBlob } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withConsole } from '@/scripts/with-console';
import { apiAt, untilScanned, upload } from './console-client';
import { type Measurement, peakOf, summarise } from './measure';
import { editOneModel, generateSqlEstate, TUVA } from './sql-estate';

const POLL_MS = 50;

/** From the request to the saved findings. The upload comes before that. */
export async function benchRescan(scratch: string, rounds: number): Promise<void> {
  if (!existsSync(TUVA)) {
    console.log(`\nA rescan is not measured: ${TUVA} does not exist. Set LINEAMENT_PUBLIC_DATA.`);
    return;
  }
  const estate = join(scratch, 'rescan-estate');
  generateSqlEstate(estate);
  console.log('\nScanning Tuva copied ten times in the console, and its peak memory so far');
  await withConsole(resolve('dist/cli.js'), join(scratch, 'rescan'), async (url, pid) => {
    const api = apiAt(url);
    await untilScanned(api);
    const uploadAll = (): Promise<string[]> =>
      Promise.all(
        ['manifest.json', 'catalog.json'].map(async (name) =>
          upload(url, await openAsBlob(join(estate, name)), name),
        ),
      );
    let catalogId = '';
    const measure = async (request: () => Promise<unknown>): Promise<Measurement> => {
      const start = performance.now();
      await request();
      await untilScanned(api, POLL_MS);
      const seconds = (performance.now() - start) / 1000;
      // The database is vacuumed after a scan, which is no part of the next.
      await sleep(1000);
      return { seconds, peakMegabytes: peakOf(pid) };
    };

    const uploadIds = await uploadAll();
    const first = await measure(async () => {
      catalogId = await api.catalogs.import.mutate({ name: 'Estate', uploadIds });
    });
    summarise('the first scan', [first]);
    const edited: Measurement[] = [];
    for (let round = 0; round < rounds; round++) {
      editOneModel(estate);
      const newer = await uploadAll();
      edited.push(await measure(() => api.catalogs.rescan.mutate({ catalogId, uploadIds: newer })));
    }
    const seconds = summarise('after one model is edited', edited);
    summarise('of the same files', [await measure(() => api.catalogs.rescan.mutate({ catalogId }))]);
    console.log(
      `  After an edit it takes ${((100 * seconds) / first.seconds).toFixed(0)}% of the first scan's time. Its target is 10%.`,
    );
  });
}
