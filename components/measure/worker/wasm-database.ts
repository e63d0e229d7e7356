import {
  BROWSER_RUNTIME,
  createDuckDB,
  type DuckDBBindings,
  type DuckDBConnection,
  VoidLogger,
} from 'duckdb-wasm-blocking';
import type { Database } from '@/engine/risk/table/host';

/** The page fetches the wasm, because this thread may open nothing but a blob. */
export async function startDuckDb(wasm: Blob): Promise<DuckDBBindings> {
  const bundle = { mainModule: URL.createObjectURL(wasm), mainWorker: '' };
  // Its own progress reports would go to the page in a form that only DuckDB's client understands.
  const runtime = { ...BROWSER_RUNTIME, progressUpdate() {} };
  const duckdb = await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), runtime);
  await duckdb.instantiate(() => {});
  URL.revokeObjectURL(bundle.mainModule);
  return duckdb;
}

export function wasmDatabase(connection: DuckDBConnection): Database {
  // A download that the policy blocks corrupts the instance, so none may be tried.
  connection.query('SET autoinstall_known_extensions = false; SET autoload_known_extensions = false');
  return {
    async run(sql) {
      connection.query(sql);
    },
    async texts(sql) {
      return [...(connection.query(sql).getChildAt(0) ?? [])];
    },
    async integerPairs(sql, onBatch) {
      for (const batch of connection.query(sql).batches)
        onBatch(batch.getChildAt(0)?.toArray(), batch.getChildAt(1)?.toArray());
    },
  };
}
