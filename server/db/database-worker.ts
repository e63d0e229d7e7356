import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';

const { dataDir, socketPath }: { dataDir: string; socketPath: string } = workerData;

if (!existsSync(dataDir)) {
  // Made aside and moved into place, so that an interrupted first start leaves no half-made database.
  const draft = `${dataDir}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  await rename(draft, dataDir);
}

const db = await PGlite.create(dataDir);
const server = new PGLiteSocketServer({ db, path: socketPath });
await server.start();

parentPort?.once('message', async () => {
  // It waits for ever on a client that hung up in the middle of connecting.
  await Promise.race([server.stop(), sleep(2_000)]);
  await db.close();
  parentPort?.postMessage('closed');
});
parentPort?.postMessage('ready');
