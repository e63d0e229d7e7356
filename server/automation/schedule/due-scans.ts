import type { Services } from '@/server/core/caller';
import { tryLockCatalog } from '@/server/core/catalogs/lock-catalog';
import { addScan } from '@/server/core/scans/request-scan';
import { IS_ACTIVE, isBeingScanned } from '@/server/core/scans/scan-state';
import type { Actor } from '@/server/platform/actors';
import { nextRun } from './next-runs';

export const SCHEDULE: Actor = { name: 'the schedule' };

/**
 * Queues each scan that is due, and moves its schedule on in the same transaction, so it runs once.
 * The next run counts from now, so any number of missed ones are made up by one.
 * A catalog that is being scanned stays due until that scan has ended.
 */
export async function startDueScans({ db, queue }: Services): Promise<void> {
  const now = new Date();
  const isDue = { nextRunAt: { lte: now } };
  const due = await db.scanSchedule.findMany({
    where: { ...isDue, catalog: { scans: { none: IS_ACTIVE } } },
  });
  for (const { catalogId } of due) {
    const scanId = await db.$transaction(async (tx) => {
      await tryLockCatalog(tx, catalogId);
      const schedule = await tx.scanSchedule.findFirst({ where: { catalogId, ...isDue } });
      if (!schedule || (await isBeingScanned(tx, catalogId))) return null;
      await tx.scanSchedule.update({ where: { catalogId }, data: { nextRunAt: nextRun(schedule, now) } });
      return addScan(tx, SCHEDULE, { catalogId });
    });
    if (scanId !== null) await queue.send('scan', scanId);
  }
}
