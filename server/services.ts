import { mkdir } from 'node:fs/promises';
import type { Logger } from 'pino';
import type { Policy } from '@/engine/policy/policy';
import { removeAbandonedUploads } from './blobs/blob-store';
import type { Services } from './caller';
import { openDatabase } from './db/database';
import { explainFileError } from './file-errors';
import { GraphService } from './graph/graph-service';
import { runScan } from './scans/run-scan';
import { startScanQueue } from './scans/scan-queue';
import { failInterruptedScans } from './scans/scan-state';
import { createSecrets } from './secrets';

export interface Settings {
  home: string;
  databaseUrl?: string;
  secretKey?: string;
  policy: Policy;
  log: Logger;
}

export interface RunningServices extends Services {
  isFirstStart: boolean;
  stop(): Promise<void>;
}

/** Starts everything behind the HTTP server: the database, the scan queue and the graph. */
export async function startServices({
  home,
  databaseUrl,
  secretKey,
  policy,
  log,
}: Settings): Promise<RunningServices> {
  await mkdir(home, { recursive: true, mode: 0o700 }).catch((error) => explainFileError(home, error));
  const secrets = createSecrets(home, secretKey);
  const { db, pool, isEmbedded, isNew, close } = await openDatabase(home, databaseUrl, log);
  try {
    // Nothing else can be using an embedded database, so a scan that is running there was interrupted.
    await failInterruptedScans(db, isEmbedded ? 0 : undefined);
    await removeAbandonedUploads(db);

    const graph = new GraphService(db, { policy, home });
    const services: Services = {
      home,
      db,
      log,
      policy,
      secrets,
      graph,
      enqueueScan: (scanId) => queue.enqueue(scanId),
    };
    const queue = await startScanQueue(pool, log, (scanId, shutdown) => runScan(services, scanId, shutdown));
    return {
      ...services,
      isFirstStart: isNew,
      async stop() {
        await queue.stop();
        await graph.stop();
        await close();
      },
    };
  } catch (error) {
    await close();
    throw error;
  }
}
