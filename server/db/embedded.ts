import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { PoolConfig } from 'pg';
import { LineamentError, messageOf } from '@/engine/errors';
import { startWorker } from '@/server/package-root';
import { checkFolder, DATABASE_FOLDER } from './data-folder';
import { lockFolder } from './folder-lock';

export interface EmbeddedPostgres {
  poolConfig: PoolConfig;
  stop(): Promise<void>;
}

/** Runs PGlite on its own thread, behind a socket that only this user can reach. */
export async function startEmbeddedPostgres(home: string, ifInUse?: string): Promise<EmbeddedPostgres> {
  checkFolder(home);
  const unlock = lockFolder(home, ifInUse);
  // Not in the data folder, since a socket's path is limited to about a hundred bytes.
  const socketFolder = await mkdtemp(join(tmpdir(), 'lineament-'));
  const dataDir = join(home, DATABASE_FOLDER);
  const worker = startWorker('database', {
    workerData: { dataDir, socketPath: join(socketFolder, '.s.PGSQL.5432') },
  });
  const release = async (): Promise<void> => {
    await worker.terminate();
    await rm(socketFolder, { recursive: true, force: true });
    unlock();
  };

  try {
    await once(worker, 'message');
  } catch (error) {
    await release();
    throw new LineamentError('bad-input', `The database in ${dataDir} cannot be opened: ${messageOf(error)}`);
  }
  return {
    // PGlite has one session. A second connection would receive the first one's results.
    poolConfig: {
      host: socketFolder,
      port: 5432,
      user: 'postgres',
      database: 'postgres',
      ssl: false,
      max: 1,
      idleTimeoutMillis: 0,
    },
    async stop() {
      worker.postMessage('close');
      await once(worker, 'message');
      await release();
    },
  };
}
