import { rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { dependencies } from '../package.json';

/** Bundles the CLI and its worker threads into dist/. Only `dependencies` stay outside, which keeps installs small. */
export async function bundleServer(): Promise<void> {
  await rm('dist', { recursive: true, force: true });
  await build({
    entryPoints: {
      cli: 'server/cli/main.ts',
      'database-worker': 'server/db/database-worker.ts',
      'graph-worker': 'server/graph/graph-worker.ts',
      'scan-worker': 'server/scans/scan-worker.ts',
    },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: Object.keys(dependencies),
    // Bundled CommonJS libraries still call `require` for Node's own modules.
    banner: {
      js: "import { createRequire as newRequire } from 'node:module'; const require = newRequire(import.meta.url);",
    },
    logLevel: 'warning',
  });
}
