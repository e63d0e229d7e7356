import { openAsBlob } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { unique } from '@/engine/base/collections';
import { formatNumber } from '@/engine/base/prose';
import { createDatabase } from '@/scripts/create-database';
import { withConsole } from '@/scripts/with-console';
import {
  type Api,
  apiAt,
  describeLatency,
  importExport,
  type Latency,
  latencyOf,
  recordsOf,
  timed,
  timeInTurn,
  untilScanned,
} from './console-client';
import { generateExport } from './generate';

const SIZES = [500, 50_000];
const TEAMS = 40;
const CALLS = 100;
const ARRIVAL_MS = 200;

/** What the inbox asks for when it opens: its rows, its counts and those of the sidebar. */
const firstPage = (api: Api, catalogId: string): Promise<unknown> =>
  Promise.all([
    api.catalogs.list.query(),
    api.findings.list.query({ catalogId }),
    api.findings.facets.query({ catalogId }),
    api.approvals.progress.query({ catalogId }),
    api.assistant.triages.query({ catalogId }),
  ]);

/** An export with one finding for each table. */
export function unlabelledTables(size: number): string {
  const records = Array.from({ length: size }, (_, at) =>
    recordsOf(`dw.crm_${at % 200}.customers_${at}`, {
      schemaMetadata: { fields: ['email', `own_${at}`].map((fieldPath) => ({ fieldPath })) },
      ownership: { owners: [{ owner: `urn:li:corpGroup:team_${at % TEAMS}` }] },
    }),
  );
  return JSON.stringify(records.flat());
}

/** Each size has a console of its own. A finding is dismissed before each call, so that no answer can be reused. */
export async function benchInbox(scratch: string): Promise<void> {
  console.log("\nThe inbox's first page");
  const medians: number[] = [];
  for (const size of SIZES) {
    await withConsole(resolve('dist/cli.js'), join(scratch, `inbox-${size}`), async (url) => {
      const api = apiAt(url);
      await untilScanned(api);
      const demo = (await api.catalogs.list.query())[0]?.id ?? '';
      const importing = importExport(url, unlabelledTables(size));
      const meanwhile = await timeArrivals(() => api.findings.list.query({ catalogId: demo }), importing);
      const catalogId = await importing;
      const { total, items } = await api.findings.list.query({ catalogId, limit: CALLS });
      const times: number[] = [];
      for (const { id } of items) {
        await api.findings.dismiss.mutate({ catalogId, ids: [id], reason: 'Timing', until: null });
        await sleep(ARRIVAL_MS);
        times.push(await timed(() => firstPage(api, catalogId)));
      }
      medians.push(latencyOf(times).median);
      console.log(`  ${`${formatNumber(total)} findings`.padEnd(22)}${describeLatency(latencyOf(times))}`);
      console.log(`    during their import ${describeLatency(meanwhile)}`);
    });
  }
  console.log(
    `  That is ${((medians[1] ?? 0) / (medians[0] ?? 1)).toFixed(1)} times, against a budget of 2.`,
  );
}

/** Calls arrive at a steady rate, answered or not, so that a stall counts for every call that it holds up. */
export async function timeArrivals(call: () => Promise<unknown>, task: Promise<unknown>): Promise<Latency> {
  const calls: Promise<number>[] = [];
  const timer = setInterval(() => calls.push(timed(call)), ARRIVAL_MS);
  await task.finally(() => clearInterval(timer));
  return latencyOf(await Promise.all(calls));
}

/** On the embedded database, and then on the server in TEST_DATABASE_URL if that is set. */
export async function benchDuringScan(scratch: string, datasets: number, rounds: number): Promise<void> {
  const path = join(scratch, 'during.json');
  await generateExport(path, datasets);
  const server = await createDatabase();
  try {
    for (const databaseUrl of unique([undefined, server.url])) {
      const where = databaseUrl ? 'Postgres' : 'the embedded database';
      console.log(`\nThe API while ${formatNumber(datasets)} datasets are scanned, on ${where}`);
      const measure = (url: string): Promise<void> => measureDuringScan(url, path, rounds);
      await withConsole(resolve('dist/cli.js'), join(scratch, where), measure, { databaseUrl });
    }
  } finally {
    await server.drop();
  }
}

async function measureDuringScan(url: string, path: string, rounds: number): Promise<void> {
  const api = apiAt(url);
  await untilScanned(api);
  const demo = (await api.catalogs.list.query())[0]?.id ?? '';
  const call = (catalogId: string) => (): Promise<unknown> => api.findings.list.query({ catalogId });
  await timeInTurn(call(demo), (calls) => calls < CALLS);
  const importing = importExport(url, await openAsBlob(path));
  const first = await timeArrivals(call(demo), importing);
  const catalogId = await importing;

  const rescans = async (): Promise<void> => {
    for (let round = 0; round < rounds; round++) {
      await api.catalogs.rescan.mutate({ catalogId });
      await untilScanned(api);
    }
  };
  const later = await timeArrivals(call(catalogId), rescans());
  const idle = await timeArrivals(call(catalogId), sleep(CALLS * ARRIVAL_MS));
  console.log(`  idle                  ${describeLatency(idle)}`);
  console.log(`  upload and first scan ${describeLatency(first)}`);
  console.log(`  later scans           ${describeLatency(later)}`);
  console.log(
    `  The budget for p95 is ${Math.max(100, 3 * idle.p95).toFixed(0)} ms: 3 times the idle one, or 100 ms.`,
  );
}
