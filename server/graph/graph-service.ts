import type { Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { readBlob } from '@/server/blobs/blob-store';
import type { Db } from '@/server/db/database';
import { startWorker } from '@/server/package-root';
import type { GraphHost, GraphQueries, GraphSettings } from './graph-worker';

/** Owns the thread that holds the graphs in memory, and starts it again if it dies. */
export class GraphService {
  private running: { worker: Worker; rpc: BirpcReturn<GraphQueries, GraphHost> } | null = null;

  constructor(
    private readonly db: Db,
    private readonly settings: GraphSettings,
  ) {}

  get queries(): GraphQueries {
    if (!this.running) {
      const worker = startWorker('graph', { workerData: this.settings });
      const rpc = createBirpc<GraphQueries, GraphHost>(
        { readSnapshot: (snapshotId) => readBlob(this.db, snapshotId) },
        {
          post: (message) => worker.postMessage(message),
          on: (receive) => worker.on('message', receive),
          timeout: -1,
        },
      );
      worker.once('error', (error) => {
        this.running = null;
        rpc.$close(error);
      });
      this.running = { worker, rpc };
    }
    return this.running.rpc;
  }

  /** Frees the memory of a snapshot that has been replaced or removed. */
  async forget(snapshotId: string | null | undefined): Promise<void> {
    if (snapshotId) await this.running?.rpc.forget(snapshotId);
  }

  async stop(): Promise<void> {
    await this.running?.worker.terminate();
  }
}
