import { copyFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { buildIfStale } from './build-if-stale';

const FOLDER = 'dist/browser';
const DUCKDB = './node_modules/@duckdb/duckdb-wasm/dist';

/** Bundles a script that runs DuckDB-WASM in its own thread, with no further file to load but the wasm. */
export async function bundleWithDuckDb(entry: string, outfile: string): Promise<void> {
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    minify: true,
    target: 'es2022',
    // The package has this build for browsers, but exports only the one for Node.js.
    alias: { 'duckdb-wasm-blocking': `${DUCKDB}/duckdb-browser-blocking.mjs` },
    logLevel: 'warning',
  });
}

/** The worker that measures a file is built apart from Next.js, since it is served under a policy of its own. */
export async function buildWorker(): Promise<void> {
  const inputs = ['components/measure/worker', 'engine', 'scripts/build-worker.ts', 'package-lock.json'];
  await buildIfStale(FOLDER, inputs, async () => {
    await bundleWithDuckDb('components/measure/worker/main.ts', `${FOLDER}/worker.js`);
    await copyFile(`${DUCKDB}/duckdb-eh.wasm`, `${FOLDER}/duckdb.wasm`);
  });
}
