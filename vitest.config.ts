import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const shared = { globalSetup: ['test/build-server.ts'], testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          ...shared,
          name: 'unit',
          include: ['{components,demo,engine,scripts,server,test}/**/*.test.ts'],
          exclude: ['**/*.db.test.ts', 'test/conformance/**'],
        },
      },
      { extends: true, test: { ...shared, name: 'database', include: ['server/**/*.db.test.ts'] } },
      { extends: true, test: { ...shared, name: 'conformance', include: ['test/conformance/*.test.ts'] } },
    ],
  },
});
