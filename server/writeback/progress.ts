import type { Caller } from '@/server/core/caller';
import { countAwaiting } from './queue';

export interface WriteProgress {
  /** Proposals that nobody has decided on. */
  waiting: number;
  /** Approvals that are missing a change. */
  failed: number;
  /** Of the approvals since the writer last had nothing to do. */
  writes: { done: number; total: number };
  /** Something is being written, or the scan that follows has not ended. */
  isBusy: boolean;
  /** Changes whenever an approval or a scan begins or ends. */
  marker: string;
}

export async function getProgress(
  { db }: Caller,
  { catalogId }: { catalogId: string },
): Promise<WriteProgress> {
  const [row] = await db.$queryRaw<(Omit<WriteProgress, 'writes'> & WriteProgress['writes'])[]>`
    WITH own AS (SELECT id, status, "createdAt", "finishedAt" FROM "Approval" WHERE "catalogId" = ${catalogId}),
    scans AS (SELECT id, "queuedAt", "finishedAt", "isFollowUp" FROM "Scan" WHERE "catalogId" = ${catalogId}),
    arrivals AS (
      SELECT id, "createdAt", max(coalesce("finishedAt", 'infinity'))
        OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS "busyUntil" FROM own),
    batch AS (
      SELECT w.status FROM "Write" w JOIN own ON own.id = w."approvalId"
      WHERE EXISTS (SELECT 1 FROM own WHERE status = 'pending')
        AND own.id >= (SELECT max(id) FROM arrivals WHERE "busyUntil" IS NULL OR "busyUntil" < "createdAt"))
    SELECT
      ${countAwaiting(catalogId)} AS waiting,
      (SELECT count(DISTINCT own.id)::int FROM own JOIN "Write" w ON w."approvalId" = own.id
        WHERE own.status = 'failed' AND w.status = 'failed' AND NOT w."isReleased") AS failed,
      (SELECT count(*)::int FROM batch WHERE status <> 'pending') AS done,
      (SELECT count(*)::int FROM batch) AS total,
      EXISTS (SELECT 1 FROM own WHERE status = 'pending')
        OR EXISTS (SELECT 1 FROM scans WHERE "isFollowUp" AND "finishedAt" IS NULL)
        OR coalesce("changedAt" > (SELECT max("queuedAt") FROM scans), false) AS "isBusy",
      (SELECT concat_ws(' ', max(id), max("finishedAt")) FROM own)
        || (SELECT concat_ws(' ', '', max(id), max("finishedAt")) FROM scans) AS marker
    FROM "Catalog" WHERE id = ${catalogId}`;
  const { waiting = 0, failed = 0, done = 0, total = 0, isBusy = false, marker = '' } = row ?? {};
  return { waiting, failed, writes: { done, total }, isBusy, marker };
}
