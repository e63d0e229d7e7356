import pLimit from 'p-limit';
import type { Services } from '@/server/core/caller';
import { tryLockCatalog } from '@/server/core/catalogs/lock-catalog';
import { BACK_IN_QUEUE, heldBy } from '@/server/core/scans/scan-state';
import type { Scan } from '@/server/platform/db/generated/client';
import type { Presence } from '@/server/platform/db/presence';
import { runScan } from './run-scan';

const MAX_ATTEMPTS = 3;

const GIVEN_UP = `The process running this scan died ${MAX_ATTEMPTS} times, most likely for lack of memory or disk space, so it was given up. Nothing was changed.`;

/** Runs the scans that this process is handed, and puts back in the queue those whose process has died. */
export class ScanRunner {
  private readonly running = new Map<number, Promise<void>>();
  private readonly shutdown = new AbortController();
  /** Scans that died together are tried apart, so that the harmless one is not given up with the other. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly services: Services,
    private readonly presence: Presence,
  ) {}

  async run(scanId: number): Promise<void> {
    if (this.running.has(scanId)) return;
    const run = this.admit(scanId)
      .catch((err) => this.services.log.error({ err, scanId }, 'A scan could not be recorded'))
      .finally(() => this.running.delete(scanId));
    this.running.set(scanId, run);
    await run;
  }

  /** True until the held reviews have been judged and the old blobs dropped, which follow the scan's result. */
  has(scanId: number): boolean {
    return this.running.has(scanId);
  }

  async sweep(): Promise<void> {
    const { db, enqueueScan } = this.services;
    const { id: own } = this.presence.self;
    const active = await db.scan.findMany({ where: { status: { in: ['queued', 'running'] } } });
    if (active.length === 0) return;
    const live = await this.presence.liveIds();
    for (const scan of active.filter(({ id }) => !this.running.has(id))) {
      // One of its own that it is not running ended while the database was away.
      const isOrphan = scan.status === 'running' && (scan.workerId === own || !live.has(scan.workerId ?? ''));
      if (isOrphan) await this.takeBack(scan);
      if (isOrphan || scan.status === 'queued') await enqueueScan(scan.id);
    }
  }

  /** Lets a scan that is being saved finish, and hands back any other. */
  async stop(): Promise<void> {
    this.shutdown.abort();
    await Promise.all(this.running.values());
  }

  private async admit(id: number): Promise<void> {
    const isRetry = (await this.services.db.scan.count({ where: { id, attempts: { gt: 0 } } })) > 0;
    await (isRetry ? this.inTurn(() => this.claimAndRun(id)) : this.claimAndRun(id));
  }

  private async claimAndRun(id: number): Promise<void> {
    if (this.shutdown.signal.aborted) return;
    const [scan] = await this.services.db.scan.updateManyAndReturn({
      where: { id, status: 'queued' },
      data: { status: 'running', workerId: this.presence.self.id, attempts: { increment: 1 } },
      include: { catalog: true },
    });
    if (!scan?.catalog) return;
    const replaced = await runScan(this.services, scan, this.shutdown.signal);
    this.presence.signal('scanned', replaced ?? '');
  }

  private async takeBack(scan: Scan): Promise<void> {
    const { db, log, wakeWriter } = this.services;
    const { id: scanId, catalogId, attempts } = scan;
    const isGivenUp = attempts >= MAX_ATTEMPTS;
    const { count } = await db.$transaction(async (tx) => {
      await tryLockCatalog(tx, catalogId);
      return tx.scan.updateMany({
        where: heldBy(scan),
        data: isGivenUp ? { status: 'failed', error: GIVEN_UP, finishedAt: new Date() } : BACK_IN_QUEUE,
      });
    });
    if (count === 0) return;
    log.warn({ scanId, catalogId, attempts, isGivenUp }, 'A scan lost its process');
    if (isGivenUp) wakeWriter(catalogId);
  }
}
