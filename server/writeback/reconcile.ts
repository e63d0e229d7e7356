import { unique } from '@/engine/base/collections';
import { urnsToRead } from '@/engine/writeback/change';
import type { Numbered } from '@/engine/writeback/reconcile';
import type { Reconciliation } from '@/server/core/scans/scan-protocol';
import { batchesOf } from '@/server/platform/db/batches';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Scan } from '@/server/platform/db/generated/client';
import { changeOf } from './start-approval';

/** The writes that were ours before the scan began. */
export async function standingWrites(db: Db, { catalogId, queuedAt }: Scan): Promise<Numbered[]> {
  const writes = await db.write.findMany({
    where: {
      isOurs: true,
      isReleased: false,
      approval: { catalogId, kind: 'approval', finishedAt: { lte: queuedAt } },
    },
    select: { id: true, change: true },
  });
  return writes.map((write) => ({ id: write.id, change: changeOf(write) }));
}

/** The entities that we may have written to since the last good scan began that would have read all our writes. */
export async function entitiesWritten(db: Db, catalogId: string): Promise<string[]> {
  const since = await db.scan.findFirst({
    where: { catalogId, status: 'succeeded', isLive: false },
    orderBy: { id: 'desc' },
    select: { queuedAt: true },
  });
  const writes = await db.write.findMany({
    where: {
      approval: {
        catalogId,
        OR: [{ finishedAt: null }, { finishedAt: { gte: since?.queuedAt ?? new Date(0) } }],
      },
    },
    select: { change: true },
  });
  return unique(writes.map(changeOf).flatMap((change) => [change.fact.entity, ...urnsToRead(change)]));
}

export async function reconcile(
  tx: Transaction,
  { queuedAt, isFollowUp }: Scan,
  found: Reconciliation,
): Promise<void> {
  for (const ids of batchesOf(found.lostWriteIds)) {
    // Not one that has been retried since.
    const where = { id: { in: ids }, approval: { finishedAt: { lte: queuedAt } } };
    await tx.write.updateMany({ where: { ...where, status: 'confirmed' }, data: { isReleased: true } });
    // Straight after a write, it may only be slow to show.
    if (!isFollowUp)
      await tx.write.updateMany({ where: { ...where, status: 'failed' }, data: { isOurs: false } });
  }
  for (const ids of batchesOf(found.absorbedChangeIds))
    await tx.localChange.deleteMany({ where: { id: { in: ids } } });
}
