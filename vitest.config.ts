import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { QuickLast } from './test/quick-last.ts';
import { V8_FLAGS } from './test/v8-flags.ts';

const shared = {
  globalSetup: ['test/build-server.ts'],
  // Loading the engine anew for each file would take longer than most of them run.
  isolate: false,
  execArgv: V8_FLAGS,
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    // Most of the time goes on waiting for servers, so even two cores are worth two workers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    sequence: { sequencer: QuickLast },
    projects: [
      {
        extends: true,
        test: {
          ...shared,
          name: 'unit',
          unstubEnvs: true,
          setupFiles: ['test/seed-properties.ts'],
          include: ['{components,demo,engine,scripts,server,test,training/scenarios}/**/*.test.ts'],
          exclude: ['**/*.{db,cluster}.test.ts', 'test/{conformance,warehouses}/**'],
        },
      },
      { extends: true, test: { ...shared, name: 'database', include: ['server/**/*.db.test.ts'] } },
      {
        extends: true,
        test: { ...shared, name: 'cluster', include: ['{server,test}/**/*.cluster.test.ts'] },
      },
      { extends: true, test: { ...shared, name: 'conformance', include: ['test/conformance/*.test.ts'] } },
      {
        extends: true,
        test: { ...shared, name: 'warehouses', include: ['test/warehouses/*.test.ts'] },
      },
      {
        extends: true,
        test: { ...shared, globalSetup: [], name: 'training', include: ['training/test/*.test.ts'] },
      },
    ],
  },
});
