import { chmodSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import { messageOf } from '@/engine/errors';
import { syncFolder, syncTree } from '@/server/disk';
import { diskFailureOf } from '@/server/file-errors';
import { openDurablePGlite } from './durable-pglite';

export interface DatabasePaths {
  dataDir: string;
  socketPath: string;
}

export type DatabaseReport = 'ready' | { cause: string };

const { dataDir, socketPath }: DatabasePaths = workerData;
const report = (message: DatabaseReport): void => parentPort?.postMessage(message);

/** Ends this thread where it stands. The next one replays the write-ahead log, as after a power cut. */
function crash(error: unknown): never {
  report({ cause: diskFailureOf(error) ?? messageOf(error) });
  process.exit(1);
}
process.on('uncaughtException', crash);

if (!existsSync(dataDir)) {
  // Made aside and moved into place, so that an interrupted first start leaves no half-made database.
  const draft = `${dataDir}.new`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  await (await openDurablePGlite(draft, crash)).close();
  syncTree(draft);
  renameSync(draft, dataDir);
  syncFolder(dirname(dataDir));
}
// The data folder itself may be one that other accounts can enter.
chmodSync(dataDir, 0o700);

const db = await openDurablePGlite(dataDir, crash);
rmSync(socketPath, { force: true });
const server = new PGLiteSocketServer({ db, path: socketPath });
await server.start();

parentPort?.once('message', async () => {
  // It waits for ever on a client that hung up in the middle of connecting.
  await Promise.race([server.stop(), sleep(2_000)]);
  await db.close();
  process.exit();
});
report('ready');
