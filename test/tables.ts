import { createRequire } from 'node:module';
import { wasmDatabase } from '@/components/measure/worker/wasm-database';
import { profileColumns } from '@/engine/measure/columns/profile';
import { readLayout } from '@/engine/measure/csv/layout';
import { readHead } from '@/engine/measure/csv/text';
import { CsvSource } from '@/engine/measure/table/csv-source';
import { Table } from '@/engine/measure/table/table';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { openLocalFile } from '@/server/measure/local-file';
import { openNativeDatabase } from '@/server/measure/native-database';
import { createScratch } from './scratch';

const require = createRequire(import.meta.url);

export const quietly = () => {};

/** The browser's DuckDB, which is another version than the native one, run in Node.js. */
async function openWasmDatabase() {
  const { createDuckDB, NODE_RUNTIME, VoidLogger } = require('@duckdb/duckdb-wasm/blocking');
  const bundle = { mainModule: require.resolve('@duckdb/duckdb-wasm/dist/duckdb-eh.wasm') };
  const duckdb = await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), NODE_RUNTIME);
  await duckdb.instantiate(quietly);
  return { ...wasmDatabase(duckdb.connect()), close: () => duckdb.dropFiles() };
}

/** Loads one file after another into a real DuckDB. Each replaces the one before. */
export async function createLoader(engine = 'native') {
  const scratch = createScratch();
  const database = await (engine === 'native' ? openNativeDatabase(scratch.folder) : openWasmDatabase());
  return {
    async load(content) {
      // This build keeps a file open after reading it, and so would not see it change.
      if (engine === 'wasm') database.close();
      const file = {
        ...(await openLocalFile(scratch.write('data.csv', content), scratch.folder)),
        name: 'data.csv',
      };
      const source = new CsvSource(database, file, readLayout(file.name, await readHead(file)));
      const profiles = profileColumns(source, DEFAULT_POLICY.pii);
      return Table.load(database, source, profiles, [...profiles.keys()], quietly);
    },
    close() {
      database.close();
      scratch.remove();
    },
  };
}

/** The header and the rows, as the engine sees them. */
export async function contentsOf(table) {
  const columns = [];
  for (const { position } of table.profiles) columns.push(await table.cells(position, 0, table.rows));
  const rows = Array.from({ length: table.rows }, (_, row) => columns.map((cells) => cells[row]));
  return [table.profiles.map(({ name }) => name), ...rows];
}

export const csvOf = (rows, delimiter = ',') => rows.map((row) => `${row.join(delimiter)}\n`).join('');
export const times = (count, row) =>
  Array.from({ length: count }, (_, at) => (typeof row === 'function' ? row(at) : row));
