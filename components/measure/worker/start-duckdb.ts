import { BROWSER_RUNTIME, createDuckDB, type DuckDBBindings, VoidLogger } from 'duckdb-wasm-blocking';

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
