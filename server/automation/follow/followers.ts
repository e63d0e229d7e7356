import { setMaxListeners } from 'node:events';
import type { Services } from '@/server/core/caller';
import { takeLease } from '@/server/core/catalogs/lease';
import type { Catalog } from '@/server/platform/db/generated/client';
import type { Presence } from '@/server/platform/db/presence';
import type { FeedTiming } from './feed-timing';
import { Follower } from './follower';

/** Follows each DataHub that no other process does. */
export class Followers {
  private readonly running = new Map<string, Promise<void>>();
  private readonly failing = new Set<string>();
  private readonly shutdown = new AbortController();

  constructor(
    private readonly services: Services,
    private readonly presence: Presence,
    private readonly timing: FeedTiming,
  ) {
    setMaxListeners(0, this.shutdown.signal);
  }

  async sweep(): Promise<void> {
    const { db } = this.services;
    const catalogs = await db.catalog.findMany({
      where: {
        id: { notIn: [...this.running.keys()] },
        scans: { some: { status: 'succeeded' } },
        feed: { isOn: true, OR: [{ retryAt: null }, { retryAt: { lte: new Date() } }] },
      },
    });
    for (const catalog of catalogs) {
      if ((await takeLease(db, this.presence, catalog.id, 'followerId')) !== 'taken') continue;
      this.running.set(
        catalog.id,
        this.follow(catalog).finally(() => this.running.delete(catalog.id)),
      );
    }
  }

  /** A poll in flight is cut off. */
  async stop(): Promise<void> {
    this.shutdown.abort();
    await Promise.all(this.running.values());
  }

  private async follow(catalog: Catalog): Promise<void> {
    const { db, log, processId } = this.services;
    const { signal } = this.shutdown;
    const catalogId = catalog.id;
    try {
      await db.changeFeed.updateMany({ where: { catalogId }, data: { retryAt: null } });
      await new Follower(this.services, catalog, this.timing, signal).run();
      this.failing.delete(catalogId);
    } catch (err) {
      const exists = (await db.catalog.count({ where: { id: catalogId } }).catch(() => 1)) > 0;
      if (exists && !signal.aborted && !this.failing.has(catalogId))
        log.error({ err, catalogId }, 'Following a catalog failed, and will be tried again');
      this.failing.add(catalogId);
    }
    // A lease that stays is taken again by this process, or by another once this one has gone.
    await db.catalog
      .updateMany({ where: { id: catalogId, followerId: processId }, data: { followerId: null } })
      .catch(() => {});
  }
}
