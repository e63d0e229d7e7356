import { bundleServer } from './bundle-server';
import { run } from './run';

// Generating needs no schema engine, but Prisma downloads one unless this names an existing file.
run('prisma generate', { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath });
await bundleServer();
if (!process.argv.includes('--server-only')) run('next build');
