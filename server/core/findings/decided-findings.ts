import { uniqueBy } from '@/engine/base/collections';
import { placeKey, placeOfKey } from '@/engine/catalog/place';
import { assetsNamedBy } from '@/engine/findings/finding';
import type { ApprovedFinding } from '@/engine/suggestions/covers';
import type { Db, Transaction } from '@/server/platform/db/database';
import { Prisma } from '@/server/platform/db/generated/client';
import { detailOf } from './stored-finding';

/** A finding that a person dismissed in this console, with no expiry. */
export const IS_DISMISSED_FOR_GOOD = Prisma.sql`(dismissal ->> 'reason' IS NOT NULL
  AND dismissal ->> 'cause' IS NULL AND "dismissedUntil" IS NULL)`;

/** An approval `a` that has not been undone, whatever has become of its writes. */
export const IS_STANDING_APPROVAL = Prisma.sql`(a.kind = 'approval' AND NOT EXISTS (
  SELECT FROM "Approval" undo WHERE undo."undoesId" = a.id AND undo.status = 'confirmed'))`;

export function lastingDismissals(
  db: Db,
  catalogId: string,
): Promise<{ id: string; detector: string; reason: string }[]> {
  return db.$queryRaw`
    SELECT id, detector, dismissal ->> 'reason' AS reason FROM "Finding"
    WHERE "catalogId" = ${catalogId} AND status = 'dismissed' AND ${IS_DISMISSED_FOR_GOOD}`;
}

export async function approvedFindings(db: Db, catalogId: string): Promise<ApprovedFinding[]> {
  const rows = await db.$queryRaw<{ id: string; detail: unknown; fixed: string[][] }[]>`
    SELECT f.id, f.detail, approved.fixed FROM "Finding" f JOIN (
      SELECT a."findingId", jsonb_agg(coalesce(a.places, '{}')) AS fixed FROM "Approval" a
      WHERE a."catalogId" = ${catalogId} AND ${IS_STANDING_APPROVAL} GROUP BY 1
    ) approved ON approved."findingId" = f.id WHERE f."catalogId" = ${catalogId}`;
  return rows.map((row) => {
    const { finding } = detailOf(row);
    const places = [
      ...assetsNamedBy(finding).map((asset) => ({ asset, column: null })),
      ...finding.columns.map((column) => ({ asset: finding.asset, column })),
      ...finding.affected,
      ...finding.proof.flat(),
      ...finding.evidence.map(({ place }) => place),
      ...row.fixed.flat().map(placeOfKey),
    ];
    return { id: row.id, detector: finding.detector, places: uniqueBy(places, placeKey) };
  });
}

/** It grows with every approval, since those are made under the catalog's lock. */
export async function lastApprovalId(db: Db | Transaction, catalogId: string): Promise<number | null> {
  const { _max } = await db.approval.aggregate({
    where: { catalogId, kind: 'approval' },
    _max: { id: true },
  });
  return _max.id;
}
