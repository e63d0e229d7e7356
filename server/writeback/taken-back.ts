import type { Transaction } from '@/server/platform/db/database';
import { Prisma, type Scan } from '@/server/platform/db/generated/client';

/** An approval `a` whose undo has changed the catalog, or is about to. One that was refused whole leaves it standing. */
export const IS_TAKEN_BACK = Prisma.sql`EXISTS (
  SELECT 1 FROM "Approval" undo WHERE undo."undoesId" = a.id AND (undo.status <> 'failed'
    OR EXISTS (SELECT 1 FROM "Write" w WHERE w."approvalId" = undo.id AND w.status = 'confirmed')))`;

/**
 * The resolved findings whose fix has been undone, so that their return is no regression.
 * A neighbour's fix may have served for both, and then the finding returns in the very next scan.
 */
export async function findingsWithFixUndone(
  tx: Transaction,
  { catalogId }: Scan,
  previous: Scan | null,
): Promise<Set<string>> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    WITH undone AS (
      SELECT a."findingId", coalesce(u."finishedAt", 'infinity') AS at
      FROM "Approval" a JOIN "Approval" u ON u."undoesId" = a.id
      WHERE a."catalogId" = ${catalogId} AND a.fix <> 'record' AND EXISTS (
        SELECT 1 FROM "Write" w WHERE w."approvalId" = u.id AND w."isOurs"))
    SELECT "findingId" AS id FROM undone WHERE at >= (
      SELECT max(s."queuedAt") FROM "FindingEvent" e JOIN "Scan" s ON s.id = e."scanId"
      WHERE e."catalogId" = ${catalogId} AND e."findingId" = undone."findingId" AND e.kind = 'resolved')
    UNION
    SELECT f.id FROM undone
    JOIN "Finding" own ON own."catalogId" = ${catalogId} AND own.id = undone."findingId"
    JOIN "Finding" f ON f."catalogId" = ${catalogId} AND f.detector = own.detector AND f.assets && own.assets
    WHERE f.status = 'resolved' AND undone.at >= ${previous?.queuedAt.toISOString() ?? null}::timestamptz`;
  return new Set(rows.map(({ id }) => id));
}
