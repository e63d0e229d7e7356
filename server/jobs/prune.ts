import type { Services } from '@/server/core/caller';
import { removeUnusedBlobs } from '@/server/core/scans/scan-state';
import { removeAbandonedUploads } from '@/server/platform/blob-store';

const KEPT_MS = 30 * 24 * 60 * 60_000;
const LIVE_KEPT_MS = 60 * 60_000;

/** Drops what nothing reads any more. pg-boss does the same for its finished jobs. */
export async function prune({ db }: Pick<Services, 'db'>): Promise<void> {
  const cutoff = new Date(Date.now() - KEPT_MS);
  await removeAbandonedUploads(db);
  // A scan drops the snapshot before it, unless its process dies first.
  for (const { id } of await db.catalog.findMany({ select: { id: true } })) await removeUnusedBlobs(db, id);
  await db.delivery.deleteMany({ where: { finishedAt: { lt: cutoff } } });
  // Of the change feed's scans, each day keeps its last, and those that something refers to.
  await db.$executeRaw`
    DELETE FROM "Scan" old WHERE "isLive" AND policy IS NULL AND "finishedAt" < ${new Date(Date.now() - LIVE_KEPT_MS)}
      AND NOT EXISTS (SELECT 1 FROM "FindingEvent" WHERE "scanId" = old.id)
      AND NOT EXISTS (SELECT 1 FROM "Finding" WHERE "catalogId" = old."catalogId" AND "lastSeenScanId" = old.id)
      AND EXISTS (SELECT 1 FROM "Scan" later
        WHERE later."catalogId" = old."catalogId" AND later.id > old.id AND later.status = 'succeeded'
          AND later."isLive" AND later."finishedAt"::date = old."finishedAt"::date)`;
  // The trend needs only an old scan's counts.
  await db.$executeRaw`
    UPDATE "Scan" old SET summary = NULL WHERE summary IS NOT NULL AND "finishedAt" < ${cutoff}
      AND EXISTS (SELECT 1 FROM "Scan" later
        WHERE later."catalogId" = old."catalogId" AND later.id > old.id AND later.status = 'succeeded')`;
}
