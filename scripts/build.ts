import { buildIfStale } from './build-if-stale';
import { buildServer } from './build-server';
import { buildWorker } from './build-worker';
import { run } from './run';

await buildServer();
await buildWorker();
if (!process.argv.includes('--server-only')) {
  await buildIfStale('.next', ['app', 'components', 'engine', 'next.config.mjs', 'package-lock.json'], () =>
    run('next build'),
  );
}
