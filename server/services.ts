import { mkdir } from 'node:fs/promises';
import type { Logger } from 'pino';
import type { Policy } from '@/engine/policy/policy';
import { type AssistantEnvironment, NO_ASSISTANT } from './assistant/environment';
import { removeAbandonedUploads } from './blobs/blob-store';
import type { Services } from './caller';
import { openDatabase } from './db/database';
import { explainFileError } from './file-errors';
import { GraphService } from './graph/graph-service';
import { runScan } from './scans/run-scan';
import { startScanQueue } from './scans/scan-queue';
import { failInterruptedScans } from './scans/scan-state';
import { createSecrets } from './secrets';
import { WRITE_PATIENCE, type WritePatience } from './writeback/write-target';
import { Writer } from './writeback/writer';

export interface Settings {
  home: string;
  databaseUrl?: string;
  secretKey?: string;
  policy: Policy;
  log: Logger;
  writePatience?: WritePatience;
  assistant?: AssistantEnvironment;
}

export interface RunningServices extends Services {
  isFirstStart: boolean;
  isWriting(): boolean;
  stop(): Promise<void>;
}

/** Starts everything behind the HTTP server: the database, the scan queue, the writer and the graph. */
export async function startServices({
  home,
  databaseUrl,
  secretKey,
  policy,
  log,
  writePatience = WRITE_PATIENCE,
  assistant = NO_ASSISTANT,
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
      assistant,
      graph,
      writePatience,
      enqueueScan: (scanId) => queue.enqueue(scanId),
      wakeWriter: (catalogId) => writer.wake(catalogId),
    };
    const writer = new Writer(services);
    const queue = await startScanQueue(pool, log, (scanId, shutdown) => runScan(services, scanId, shutdown));
    await writer.start(isEmbedded);
    return {
      ...services,
      isFirstStart: isNew,
      isWriting: () => writer.isBusy,
      async stop() {
        await writer.stop();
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
