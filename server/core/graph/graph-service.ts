import type { Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { Policy } from '@/engine/policy/policy';
import { localChanges } from '@/server/core/catalogs/local-changes';
import { requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { policyOf } from '@/server/core/policy/catalog-policy';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import { readBlob, type StoredBlob } from '@/server/platform/blob-store';
import type { Db } from '@/server/platform/db/database';
import { startWorker } from '@/server/platform/package-root';
import { packError, unpackError } from '@/server/platform/thread-errors';
import type { GraphHost, GraphQueries, GraphSettings, ViewInput, ViewName, ViewResult } from './graph-worker';
import type { SnapshotParts } from './loaded-snapshot';

/** Owns the thread that holds the graphs in memory, and starts it again if it dies. */
export class GraphService {
  private running: { worker: Worker; rpc: BirpcReturn<GraphQueries, GraphHost> } | null = null;

  constructor(
    private readonly db: Db,
    private readonly settings: GraphSettings & { policy: Policy },
  ) {}

  async ask<Name extends ViewName>(
    snapshotId: string,
    name: Name,
    input: ViewInput<Name>,
  ): Promise<ViewResult<Name>> {
    if (!this.running) {
      const worker = startWorker('graph', { workerData: { home: this.settings.home } });
      const rpc = createBirpc<GraphQueries, GraphHost>(
        { readSnapshot: (snapshotId) => this.partsOf(snapshotId).catch(packError) },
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
    return (await this.running.rpc.ask(snapshotId, name, input).catch(unpackError)) as ViewResult<Name>;
  }

  private async partsOf(snapshotId: string): Promise<SnapshotParts> {
    const { db } = this;
    const catalog = requireCatalog(
      await db.catalog.findFirst({ where: { scans: { some: { snapshotId } } } }),
    );
    return {
      snapshot: await this.readOrNewer(catalog.id, snapshotId),
      changes: await localChanges(db, catalog.id),
      policy: policyOf(catalog, this.settings),
    };
  }

  /** A scan may replace a snapshot between a request's asking for it and its being read. */
  private async readOrNewer(catalogId: string, snapshotId: string): Promise<StoredBlob> {
    try {
      return await readBlob(this.db, snapshotId);
    } catch (error) {
      const newer = (await lastGoodScan(this.db, catalogId))?.snapshotId;
      if (!newer || newer === snapshotId) throw error;
      return this.readOrNewer(catalogId, newer);
    }
  }

  /** Frees the memory of a snapshot that has been replaced or removed. */
  async forget(snapshotId: string | null | undefined): Promise<void> {
    if (snapshotId) await this.running?.rpc.forget(snapshotId);
  }

  async stop(): Promise<void> {
    await this.running?.worker.terminate();
  }
}
