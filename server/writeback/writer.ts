import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { Services } from '@/server/caller';
import type { Approval } from '@/server/db/generated/client';
import { carryOut } from './carry-out';
import { planFollowUps, rescanIfChanged } from './follow-ups';
import { openTarget } from './open-target';

const APPROVALS_AT_ONCE = 4;
const SWEEP_MS = 5_000;
/** A writer that is silent this long has lost its process, and another takes over. */
const LEASE_MS = 30_000;

/** The first approvals that go the same way. One that adds a fact must never overtake one that takes it back. */
function leadingRun(approvals: readonly Approval[]): readonly Approval[] {
  const takesBack = (approval: Approval | undefined): boolean =>
    approval?.kind === 'undo' || approval?.kind === 'closing';
  const end = approvals.findIndex((approval) => takesBack(approval) !== takesBack(approvals[0]));
  return end === -1 ? approvals : approvals.slice(0, end);
}

/**
 * Works off each catalog's pending writes. The database is the queue, so nothing is lost with the process,
 * and a lease keeps a catalog to one writer where several consoles share a Postgres.
 */
export class Writer {
  private readonly id = randomUUID();
  private readonly due = new Set<string>();
  private readonly running = new Map<string, Promise<void>>();
  private readonly shutdown = new AbortController();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly services: Services) {}

  /** `isAlone` says that no other process can use the database, so any lease in it is a dead one's. */
  async start(isAlone: boolean): Promise<void> {
    const { db } = this.services;
    if (isAlone) await db.catalog.updateMany({ data: { writerId: null } });
    for (const { id } of await db.catalog.findMany({ select: { id: true } })) this.wake(id);
    this.timer = setInterval(() => this.sweep().catch((error) => this.report(error)), SWEEP_MS);
  }

  get isBusy(): boolean {
    return this.running.size > 0;
  }

  wake(catalogId: string): void {
    this.due.add(catalogId);
    if (this.running.has(catalogId) || this.shutdown.signal.aborted) return;
    const run = this.lease(catalogId).then(
      (wasLeased) => {
        this.running.delete(catalogId);
        if (wasLeased && this.due.has(catalogId)) this.wake(catalogId);
      },
      (error) => {
        this.running.delete(catalogId);
        return this.reportUnlessRemoved(catalogId, error);
      },
    );
    this.running.set(catalogId, run);
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.shutdown.abort();
    await Promise.all(this.running.values());
  }

  /** Picks up what another writer held, or left behind. */
  private async sweep(): Promise<void> {
    const waiting = await this.services.db.approval.groupBy({
      by: ['catalogId'],
      where: { status: 'pending' },
    });
    for (const id of new Set([...this.due, ...waiting.map(({ catalogId }) => catalogId)]))
      if (!this.running.has(id)) this.wake(id);
  }

  private async lease(id: string): Promise<boolean> {
    const { db } = this.services;
    const mine = { id, writerId: this.id };
    const lapsed = { writerSeenAt: { lt: new Date(Date.now() - LEASE_MS) } };
    const { count } = await db.catalog.updateMany({
      where: { id, OR: [{ writerId: null }, mine, lapsed] },
      data: { writerId: this.id, writerSeenAt: new Date() },
    });
    if (count === 0) {
      if ((await db.catalog.count({ where: { id } })) === 0) this.due.delete(id);
      return false;
    }

    const lost = new AbortController();
    const heartbeat = setInterval(async () => {
      const renewal = db.catalog.updateMany({ where: mine, data: { writerSeenAt: new Date() } });
      if (!(await renewal.catch(() => null))?.count) lost.abort();
    }, SWEEP_MS);
    const stop = (): void => lost.abort();
    this.shutdown.signal.addEventListener('abort', stop);
    try {
      this.due.delete(id);
      await this.work(id, lost.signal);
    } catch (error) {
      if (!lost.signal.aborted && !this.shutdown.signal.aborted) throw error;
    } finally {
      clearInterval(heartbeat);
      this.shutdown.signal.removeEventListener('abort', stop);
      await db.catalog.updateMany({ where: mine, data: { writerId: null } });
    }
    return true;
  }

  private async work(catalogId: string, signal: AbortSignal): Promise<void> {
    const { services } = this;
    const limit = pLimit(APPROVALS_AT_ONCE);
    while (!this.shutdown.signal.aborted) {
      const catalog = await services.db.catalog.findUniqueOrThrow({ where: { id: catalogId } });
      await planFollowUps(services, catalog);
      const approvals = await services.db.approval.findMany({
        where: { catalogId, status: 'pending' },
        orderBy: { id: 'asc' },
      });
      if (approvals.length === 0) return rescanIfChanged(services, catalogId);

      const target = openTarget(services, catalog, { signal });
      target.catch(() => {});
      // All are awaited before an error is thrown, so that none outlives the lease.
      const jobs = leadingRun(approvals).map((approval) =>
        limit(() => carryOut({ services, target, approval, signal })),
      );
      await Promise.allSettled(jobs);
      await Promise.all(jobs);
    }
  }

  private async reportUnlessRemoved(id: string, error: unknown): Promise<void> {
    if ((await this.services.db.catalog.count({ where: { id } }).catch(() => 1)) > 0) this.report(error);
  }

  private report(error: unknown): void {
    if (!this.shutdown.signal.aborted) this.services.log.error({ err: error }, 'The writer failed');
  }
}
