import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatNumber } from '@/engine/base/prose';
import { withConsole } from '@/scripts/with-console';
import { apiAt, latencyOf, untilScanned } from './console-client';
import { generateExport } from './generate';

const TIMEOUT_MS = 120_000;

// By a computed path, so that the type checker leaves the tests' untyped helpers alone.
const testHelper = (path: string): string => new URL(`../test/${path}`, import.meta.url).href;

interface SchemaRecord {
  aspectName: string;
  aspect: { json: { fields: object[] } };
}

/** From a column being dropped in DataHub until its webhook arrives, with the feed's real waits. */
export async function benchFollow(scratch: string, datasets: number, rounds: number): Promise<void> {
  const { startStandIn, TOKEN } = await import(testHelper('stand-in/index.ts'));
  const { startReceiver } = await import(testHelper('receiver.ts'));
  const path = join(scratch, 'followed.json');
  await generateExport(path, datasets);
  const records: SchemaRecord[] = JSON.parse(readFileSync(path, 'utf8'));
  const schemas = records.filter(({ aspectName }) => aspectName === 'schemaMetadata');
  const [standIn, receiver] = await Promise.all([startStandIn(records), startReceiver()]);
  Object.assign(standIn.feed, { isGranted: true, secondMs: 1000 });
  const takeRequests = (): number =>
    standIn.requests.splice(0).filter((url: string) => !url.includes('/events/poll')).length;

  // How much of the time goes on waiting for the feed, and not on the scan.
  let firstReadAt = 0;
  const waits: number[] = [];
  standIn.sabotage = ({ name }: { name: string }): void => {
    if (name !== 'poll') firstReadAt ||= performance.now();
  };

  async function timeChange({ aspect, ...record }: SchemaRecord): Promise<number> {
    receiver.requests.length = 0;
    firstReadAt = 0;
    const start = performance.now();
    standIn.ingest([{ ...record, aspect: { json: { fields: aspect.json.fields.slice(1) } } }]);
    while (receiver.requests.length === 0) {
      if (performance.now() - start > TIMEOUT_MS) throw new Error('The change was never announced.');
      await sleep(20);
    }
    waits.push(firstReadAt - start);
    return performance.now() - start;
  }

  await withConsole(resolve('dist/cli.js'), join(scratch, 'follow'), async (url) => {
    const api = apiAt(url);
    await untilScanned(api);
    const catalogId = await api.catalogs.connect.mutate({ name: 'Bench', url: standIn.url, token: TOKEN });
    await untilScanned(api);
    await api.operations.addWebhook.mutate({
      catalogId,
      kind: 'webhook',
      url: receiver.url,
      leastSeverity: 'low',
    });
    console.log(
      `\nFollowing ${formatNumber(datasets)} datasets, whose first scan took ${takeRequests()} requests`,
    );

    const times: number[] = [];
    const requests: number[] = [];
    for (const schema of schemas.slice(0, rounds)) {
      times.push(await timeChange(schema));
      await untilScanned(api);
      requests.push(takeRequests());
    }
    const { median, worst } = latencyOf(times);
    const seconds = (ms: number): string => (ms / 1000).toFixed(1);
    console.log(
      `  from a dropped column to its webhook  median ${seconds(median)} s, worst ${seconds(worst)} s`,
    );
    console.log(`  of which before its scan's first read median ${seconds(latencyOf(waits).median)} s`);
    console.log(`  requests besides the polls            at most ${Math.max(...requests)}`);
  }).finally(async () => {
    receiver.stop();
    await standIn.stop();
  });
}
