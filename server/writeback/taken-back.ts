import type { Transaction } from '@/server/platform/db/database';
import { Prisma, type Scan } from '@/server/platform/db/generated/client';

/** An approval `a` whose undo has changed the catalog, or is about to. One that was refused whole leaves it standing. */
export const IS_TAKEN_BACK = Prisma.sql`EXISTS (
  SELECT 1 FROM "Approval" undo WHERE undo."undoesId" = a.id AND (undo.status <> 'failed'
    OR EXISTS (SELECT 1 FROM "Write" w WHERE w."approvalId" = undo.id AND w.status = 'confirmed')))`;

/**
 * The findings whose fix has been undone, so that what returns of them is no regression. That is in the next scan,
 * unless something else keeps them resolved. One fix may also have served for a neighbour.
 */
export async function findingsWithFixUndone(
  tx: Transaction,
  { catalogId }: Scan,
  previous: Scan | null,
): Promise<Set<string>> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    WITH undone AS (
      SELECT f.id, f.status, f.detector, f.assets, coalesce(u."finishedAt", 'infinity') AS at
      FROM "Approval" a JOIN "Approval" u ON u."undoesId" = a.id
      JOIN "Finding" f ON f."catalogId" = a."catalogId" AND f.id = a."findingId"
      WHERE a."catalogId" = ${catalogId} AND a.fix <> 'record'
        AND EXISTS (SELECT 1 FROM "Write" w WHERE w."approvalId" = u.id AND w."isOurs")),
    lately AS (SELECT * FROM undone WHERE at >= ${previous?.queuedAt.toISOString() ?? null}::timestamptz)
    SELECT id FROM lately
    UNION SELECT id FROM undone WHERE status = 'resolved' AND at >= (
      SELECT max(s."queuedAt") FROM "FindingEvent" e JOIN "Scan" s ON s.id = e."scanId"
      WHERE e."catalogId" = ${catalogId} AND e."findingId" = undone.id AND e.kind = 'resolved')
    UNION SELECT f.id FROM lately JOIN "Finding" f ON f.detector = lately.detector AND f.assets && lately.assets
      WHERE f."catalogId" = ${catalogId} AND f.status = 'resolved'`;
  return new Set(rows.map(({ id }) => id));
}
