import { rm } from 'node:fs/promises';
import { build, type Plugin } from 'esbuild';
import { dependencies } from '../package.json';
import { buildIfStale } from './build-if-stale';
import { run } from './run';

export async function buildServer(): Promise<void> {
  await buildIfStale('server/platform/db/generated', ['prisma/schema.prisma', 'package-lock.json'], () =>
    // Generating needs no schema engine, but Prisma downloads one unless this names an existing file.
    run('prisma generate', { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath }),
  );
  await buildIfStale('dist', ['engine', 'server', 'scripts/build-server.ts', 'package.json'], bundle);
}

/** A library that takes all of Zod would put its 60 languages in the chunk that every command loads. */
const englishZod: Plugin = {
  name: 'english-zod',
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    })),
};

/** Bundles the CLI and its worker threads into dist/. Only `dependencies` stay outside, which keeps installs small. */
async function bundle(): Promise<void> {
  await rm('dist', { recursive: true, force: true });
  await build({
    entryPoints: {
      cli: 'server/cli/main.ts',
      'database-worker': 'server/platform/db/database-worker.ts',
      'graph-worker': 'server/core/graph/graph-worker.ts',
      'scan-worker': 'server/core/scans/scan-worker.ts',
      'sql-worker': 'server/sources/sql/sql-worker.ts',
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
    plugins: [englishZod],
    logLevel: 'warning',
  });
}
