import { chmodSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import { messageOf } from '@/engine/base/errors';
import { syncFolder, syncTree } from '@/server/platform/disk';
import { diskFailureOf } from '@/server/platform/file-errors';
import { openDurablePGlite } from './durable-pglite';

export interface DatabasePaths {
  dataDir: string;
  /** A new database is made here and then moved, so that an interrupted first start leaves no half-made one. */
  draft: string;
  socketPath: string;
}

export type DatabaseReport = 'ready' | { cause: string };

const { dataDir, draft, socketPath }: DatabasePaths = workerData;
const report = (message: DatabaseReport): void => parentPort?.postMessage(message);

/**
 * Freezes this thread until it is ended from outside, so that the cause is known before the connection breaks.
 * The next one replays the write-ahead log, as after a power cut.
 */
function crash(error: unknown): never {
  report({ cause: diskFailureOf(error) ?? messageOf(error) });
  while (true) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}
process.on('uncaughtException', crash);

if (!existsSync(dataDir)) {
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  await (await openDurablePGlite(draft, crash)).close();
  syncTree(draft);
  renameSync(draft, dataDir);
  syncFolder(dirname(dataDir));
  // Only the end of this thread gives back the 200 MB that making a database leaves behind. Another opens it.
  process.exit();
}
// The data folder itself may be one that other accounts can enter.
chmodSync(dataDir, 0o700);
// The data folder has its own lock. A full disk leaves Postgres's empty, and it would then never start again.
rmSync(join(dataDir, 'postmaster.pid'), { force: true });

const db = await openDurablePGlite(dataDir, crash);
rmSync(socketPath, { force: true });
// The pool has one connection, but replaces it before this side has seen it close.
const server = new PGLiteSocketServer({ db, path: socketPath, maxConnections: 2 });
await server.start();

parentPort?.once('message', async () => {
  // It waits for ever on a client that hung up in the middle of connecting.
  await Promise.race([server.stop(), sleep(2_000)]);
  await db.close();
  process.exit();
});
report('ready');
