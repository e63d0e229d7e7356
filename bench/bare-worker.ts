import { DuckDBDataProtocol } from 'duckdb-wasm-blocking';
import { startDuckDb } from '@/components/measure/worker/start-duckdb';

// The browser's baseline: the page's own DuckDB, one query, and nothing else. It answers with the seconds taken.

addEventListener('message', async ({ data }: MessageEvent<{ wasm: Blob; file: File; sql: string }>) => {
  const duckdb = await startDuckDb(data.wasm);
  const connection = duckdb.connect();
  const start = performance.now();
  duckdb.registerFileHandle('people.csv', data.file, DuckDBDataProtocol.BROWSER_FILEREADER, true);
  connection.query(data.sql);
  postMessage((performance.now() - start) / 1000);
});
