import type { Services } from '@/server/core/caller';
import type { FeedPosition } from '@/server/core/catalogs/feed-position';
import { tryLockCatalog } from '@/server/core/catalogs/lock-catalog';
import { addScan } from '@/server/core/scans/request-scan';
import type { Actor } from '@/server/platform/actors';
import type { Transaction } from '@/server/platform/db/database';
import { type Catalog, Prisma } from '@/server/platform/db/generated/client';
import { storable } from '@/server/platform/db/storable';
import { backOff, type FeedTiming } from './feed-timing';
import type { Batch } from './pending-changes';

const FEED: Actor = { name: 'the change feed' };

/** What a catalog could do with, whatever the feed says. */
export interface Needs {
  /** The scan that was to read our own writes has failed. */
  lacksOurWrites: boolean;
  isWholeDue: boolean;
  isClockDue: boolean;
}

export interface Plan {
  urns: Batch['urns'];
  /** The position that the scan earns. Without one, the scan takes its own. */
  position: FeedPosition | null;
}

/** `plan` is called only if a scan can start now. Returns the id of the scan, if one was queued. */
export async function queueLiveScan(
  { db, queue, processId }: Services,
  { id: catalogId, url }: Catalog,
  timing: FeedTiming,
  plan: (needs: Needs) => Plan | null,
): Promise<number | null> {
  const scanId = await db.$transaction(async (tx) => {
    const catalog = await tryLockCatalog(tx, catalogId);
    const feed = await tx.changeFeed.findUnique({ where: { catalogId }, omit: { changedUrns: true } });
    if (catalog?.followerId !== processId || catalog.url !== url || !feed?.isOn) return null;
    const needs = await needsOf(tx, catalog, feed.readWholeAt, timing);
    const planned = needs && plan(needs);
    if (!planned) return null;

    const { urns, position } = planned;
    const id = await addScan(tx, FEED, { catalogId, isLive: true });
    if (position) {
      const data = { scanId: id, nextPosition: position, changedUrns: urns?.map(storable) ?? Prisma.DbNull };
      await tx.changeFeed.updateMany({ where: { catalogId }, data });
    }
    return id;
  });
  if (scanId !== null) await queue.send('scan', scanId);
  return scanId;
}

/** Null while it is not the feed's turn. */
async function needsOf(
  tx: Transaction,
  { id: catalogId, changedAt }: Catalog,
  readWholeAt: Date | null,
  timing: FeedTiming,
): Promise<Needs | null> {
  const select = { id: true, queuedAt: true, finishedAt: true } as const;
  const orderBy = { id: 'desc' } as const;
  const latest = await tx.scan.findFirst({ where: { catalogId }, select, orderBy });
  const good = await tx.scan.findFirst({ where: { catalogId, status: 'succeeded' }, select, orderBy });
  if (!good || !latest?.finishedAt) return null;
  // The writer owes a scan, which judges its fixes. One of ours would pass for that, and lack what was written.
  if (changedAt && changedAt > latest.queuedAt) return null;
  if ((await tx.approval.count({ where: { catalogId, status: 'pending' } })) > 0) return null;

  const now = Date.now();
  const failures = await tx.scan.count({ where: { catalogId, id: { gt: good.id } } });
  if (failures > 0 && now < latest.finishedAt.getTime() + backOff(timing.scanRetry, failures)) return null;
  return {
    lacksOurWrites: changedAt !== null && changedAt > good.queuedAt,
    isWholeDue: now - (readWholeAt?.getTime() ?? 0) >= timing.wholeEvery,
    isClockDue: now - latest.finishedAt.getTime() >= timing.clockEvery,
  };
}
