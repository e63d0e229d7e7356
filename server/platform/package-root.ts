import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker, type WorkerOptions } from 'node:worker_threads';

function findRoot(folder: string): string {
  const parent = dirname(folder);
  return existsSync(join(folder, 'package.json')) || parent === folder ? folder : findRoot(parent);
}

/** The folder of package.json, whether this runs bundled or from source. */
export const PACKAGE_ROOT = findRoot(dirname(fileURLToPath(import.meta.url)));

export function startWorker(name: 'database' | 'graph' | 'scan' | 'sql', options?: WorkerOptions): Worker {
  return new Worker(join(PACKAGE_ROOT, 'dist', `${name}-worker.js`), options);
}
