import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import type { Services } from '@/server/core/caller';
import { holdLease, takeLease } from '@/server/core/catalogs/lease';
import type { Transaction } from '@/server/platform/db/database';
import type { Approval } from '@/server/platform/db/generated/client';
import type { Presence } from '@/server/platform/db/presence';
import { planFollowUps, rescanIfChanged } from './follow-ups';
import { keepLocally } from './keep-locally';
import { openDataHub } from './open-target';
import { carryOut } from './send-write';

const APPROVALS_AT_ONCE = 4;
const LEASE_CHECK_MS = 2_000;

/** The first approvals that go the same way. One that adds a fact must never overtake one that takes it back. */
function leadingRun(approvals: readonly Approval[]): readonly Approval[] {
  const takesBack = (approval: Approval | undefined): boolean =>
    approval?.kind === 'undo' || approval?.kind === 'closing';
  const end = approvals.findIndex((approval) => takesBack(approval) !== takesBack(approvals[0]));
  return end === -1 ? approvals : approvals.slice(0, end);
}

/**
 * Works off each catalog's pending writes. The database is the queue, so nothing is lost with the process,
 * and a lease keeps a catalog to one writer where several processes share a Postgres.
 */
export class Writer {
  private readonly due = new Set<string>();
  private readonly running = new Map<string, Promise<void>>();
  private readonly shutdown = new AbortController();

  constructor(
    private readonly services: Services,
    private readonly presence: Presence,
  ) {
    setMaxListeners(0, this.shutdown.signal);
  }

  async wakeAll(): Promise<void> {
    for (const { id } of await this.services.db.catalog.findMany({ select: { id: true } })) this.wake(id);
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
    this.shutdown.abort();
    await Promise.all(this.running.values());
  }

  /** Picks up what another writer held, or left behind. */
  async sweep(): Promise<void> {
    const waiting = await this.services.db.approval.groupBy({
      by: ['catalogId'],
      where: { status: 'pending' },
    });
    for (const id of new Set([...this.due, ...waiting.map(({ catalogId }) => catalogId)]))
      if (!this.running.has(id)) this.wake(id);
  }

  private async lease(id: string): Promise<boolean> {
    const { db } = this.services;
    const mine = { id, writerId: this.presence.self.id };
    const lease = await takeLease(db, this.presence, id, 'writerId');
    if (lease === 'gone') this.due.delete(id);
    if (lease !== 'taken') return false;

    const lost = new AbortController();
    const watch = setInterval(async () => {
      if (!(await db.catalog.count({ where: mine }).catch(() => 0))) lost.abort();
    }, LEASE_CHECK_MS);
    const stop = (): void => lost.abort();
    this.shutdown.signal.addEventListener('abort', stop);
    try {
      this.due.delete(id);
      await this.work(id, lost);
    } catch (error) {
      if (!lost.signal.aborted && !this.shutdown.signal.aborted) throw error;
      this.due.add(id);
      return false;
    } finally {
      clearInterval(watch);
      this.shutdown.signal.removeEventListener('abort', stop);
      await db.catalog.updateMany({ where: mine, data: { writerId: null } });
    }
    return true;
  }

  private async work(catalogId: string, lost: AbortController): Promise<void> {
    const { services } = this;
    const { signal } = lost;
    const hold = async (tx: Transaction): Promise<void> => {
      if (await holdLease(tx, this.presence, catalogId)) return;
      lost.abort();
      signal.throwIfAborted();
    };
    const limit = pLimit(APPROVALS_AT_ONCE);
    while (!this.shutdown.signal.aborted) {
      const catalog = await services.db.catalog.findUniqueOrThrow({ where: { id: catalogId } });
      await planFollowUps(services, catalog);
      const approvals = await services.db.approval.findMany({
        where: { catalogId, status: 'pending' },
        orderBy: { id: 'asc' },
      });
      if (approvals.length === 0) return rescanIfChanged(services, catalogId);

      if (catalog.kind !== 'datahub') {
        await keepLocally({ services, catalogId, signal, holdLease: hold }, leadingRun(approvals));
        continue;
      }
      const target = openDataHub(services, catalog, signal);
      target.catch(() => {});
      // All are awaited before an error is thrown, so that none outlives the lease.
      const jobs = leadingRun(approvals).map((approval) =>
        limit(() => carryOut({ services, target, approval, signal, holdLease: hold })),
      );
      await Promise.allSettled(jobs);
      await Promise.all(jobs);
    }
  }

  private async reportUnlessRemoved(catalogId: string, error: unknown): Promise<void> {
    const exists = (await this.services.db.catalog.count({ where: { id: catalogId } }).catch(() => 1)) > 0;
    if (exists && !this.shutdown.signal.aborted)
      this.services.log.error({ err: error, catalogId }, 'The writer failed');
  }
}
