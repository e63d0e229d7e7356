import { createBirpc } from 'birpc';
import type { DuckDBBindings } from 'duckdb-wasm-blocking';
import pLimit from 'p-limit';
import { LineamentError } from '@/engine/base/errors';
import { profileColumns } from '@/engine/risk/columns/profile';
import { containerOf, SIGNATURE_BYTES } from '@/engine/risk/files/head';
import { openSource } from '@/engine/risk/files/open';
import { sheetsOf } from '@/engine/risk/files/workbook';
import { writeRows } from '@/engine/risk/files/write';
import { parseHierarchy } from '@/engine/risk/ladders/hierarchy';
import { measure } from '@/engine/risk/measure';
import { mitigate } from '@/engine/risk/mitigate';
import { type OnProgress, pausing } from '@/engine/risk/progress';
import { prepareRelease } from '@/engine/risk/release/release';
import { releasedRows } from '@/engine/risk/release/rows';
import { Table } from '@/engine/risk/table/table';
import { blobOf, droppedFile } from './dropped-file';
import { failureOf } from './failure';
import { checkHierarchySize, NeedsCommandLine } from './limits';
import type { PageApi, WorkerApi } from './protocol';
import { startDuckDb } from './start-duckdb';
import { wasmDatabase } from './wasm-database';

// The whole engine runs here, so the file's rows exist only in a thread that can reach no address.

let duckdb: DuckDBBindings;
let table: Table | undefined;
const inTurn = pLimit(1);
const wanted = new Set<number>();

function run<Result>(job: number, task: (onProgress: OnProgress) => Promise<Result>): Promise<Result> {
  wanted.add(job);
  const onProgress = pausing((progress) => {
    if (!wanted.has(job)) throw new LineamentError('conflict', 'This was stopped before it finished.');
    void page.report(job, progress);
  });
  return inTurn(() => task(onProgress))
    .catch((error: unknown) => Promise.reject(failureOf(error)))
    .finally(() => wanted.delete(job));
}

function openTable(): Table {
  if (!table) throw new LineamentError('not-found', 'The file is no longer open. Choose it again.');
  return table;
}

const api: WorkerApi = {
  async start(wasm) {
    duckdb = await startDuckDb(wasm);
  },
  stop: (job) => void wanted.delete(job),
  sheets: (job, file) =>
    run(job, async () => {
      const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());
      const isWorkbook = containerOf({ bytes: await bytesOf(file.slice(0, SIGNATURE_BYTES)) }) === 'zip';
      return isWorkbook ? sheetsOf(file.name, await bytesOf(file)) : [];
    }),
  open: (job, file, reading, policy) =>
    run(job, async (onProgress) => {
      table = undefined;
      // A new database, so that nothing of the last file remains.
      duckdb.open({});
      duckdb.dropFiles();
      const database = wasmDatabase(duckdb.connect());
      const dropped = droppedFile(duckdb, file, (progress) => void page.report(job, progress));
      const source = await openSource(dropped, reading, {
        database,
        openParquet: () =>
          Promise.reject(
            new NeedsCommandLine(`${file.name} is a Parquet file, and this page reads CSV and workbooks.`),
          ),
      });
      const profiles = profileColumns(source, policy);
      table = await Table.load(database, source, profiles, [...profiles.keys()], onProgress);
      const { rows, notes, format } = table;
      return { rows, profiles, notes, format, person: await table.repeatedPerson() };
    }),
  measure: (job, selection, thresholds) =>
    run(job, (onProgress) => measure(openTable(), selection, thresholds, onProgress)),
  readHierarchy: (job, file) =>
    run(job, async () => {
      checkHierarchySize(file);
      return parseHierarchy(file.name, new Uint8Array(await file.arrayBuffer()));
    }),
  mitigate: (job, request) => run(job, (onProgress) => mitigate(openTable(), request, onProgress)),
  concerns: (job, request) =>
    run(job, async (onProgress) => (await prepareRelease(openTable(), request, onProgress)).concerns),
  release: (job, request, confirmed) =>
    run(job, async (onProgress) => {
      const { format } = openTable();
      const release = await prepareRelease(openTable(), request, onProgress);
      // The byte order mark makes Excel read a file as UTF-8.
      const marked =
        format.kind === 'csv' && format.encoding === 'utf-8' ? { ...format, hasBom: true } : format;
      return blobOf(writeRows(releasedRows(openTable(), release, confirmed, onProgress), marked));
    }),
};

const page = createBirpc<PageApi, WorkerApi>(api, {
  post: (message) => postMessage(message),
  on: (receive) => addEventListener('message', ({ data }) => receive(data)),
  eventNames: ['report'],
});
