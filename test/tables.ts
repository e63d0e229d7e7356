import { createRequire } from 'node:module';
import { wasmDatabase } from '@/components/measure/worker/wasm-database';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { profileColumns } from '@/engine/risk/columns/profile';
import { openSource } from '@/engine/risk/files/open';
import { Table } from '@/engine/risk/table/table';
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
    async load(content, reading = {}) {
      // This build keeps a file open after reading it, and so would not see it change.
      if (engine === 'wasm') database.close();
      const path = scratch.write('data.csv', content);
      const named = (file) => ({
        ...file,
        name: 'data.csv',
        saveCopy: (...copy) => file.saveCopy(...copy).then(named),
      });
      const source = await openSource(named(await openLocalFile(path, scratch.folder)), reading, {
        database,
      });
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
  const rows = await table.cells([...table.profiles.keys()], 0, table.rows);
  return [table.profiles.map(({ name }) => name), ...rows];
}

export const csvOf = (rows, delimiter = ',') => rows.map((row) => `${row.join(delimiter)}\n`).join('');
export const times = (count, row) =>
  Array.from({ length: count }, (_, at) => (typeof row === 'function' ? row(at) : row));
