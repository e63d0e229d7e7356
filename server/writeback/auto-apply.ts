import { LineamentError } from '@/engine/base/errors';
import type { FixKind } from '@/engine/findings/fix';
import type { Services } from '@/server/core/caller';
import { IS_ACTIVE, lastGoodScan } from '@/server/core/scans/scan-state';
import { SYSTEM } from '@/server/platform/actors';
import { batchesOf } from '@/server/platform/db/batches';
import { Prisma } from '@/server/platform/db/generated/client';
import { approve } from './approve';
import { previewInFull } from './preview-proposals';
import { awaitingApproval } from './queue';

const REASON = 'The policy applies this kind of fix without approval.';

/** Approves the fixes that the policy names, once after each scan, and never one that failed or that a person has undone. */
export async function applyAutomatically(
  services: Services,
  catalogId: string,
  kinds: readonly FixKind[],
): Promise<void> {
  const { db } = services;
  const caller = { ...services, actor: SYSTEM };
  const scan = await lastGoodScan(db, catalogId);
  const { changedAt, autoAppliedScanId } = await db.catalog.findUniqueOrThrow({ where: { id: catalogId } });
  // Findings from before an edit of the policy may be just the ones that it suppresses.
  const isCurrent = scan && (!changedAt || scan.queuedAt >= changedAt);
  if (!isCurrent || scan.id === autoAppliedScanId) return;
  if ((await db.scan.count({ where: { catalogId, ...IS_ACTIVE } })) > 0) return;

  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM "Finding" f WHERE ${awaitingApproval(catalogId)} AND "lastSeenScanId" IS NULL
      AND proposal -> 'fix' ->> 'kind' IN (${Prisma.join(kinds)})
      AND NOT EXISTS (
        SELECT 1 FROM "Approval" a WHERE a."catalogId" = f."catalogId" AND a."findingId" = f.id
          AND (a.kind = 'undo' OR a.status = 'failed'))
    ORDER BY score DESC`;
  const lacking = new Set<string>();
  try {
    for (const batch of batchesOf(rows, 200)) {
      const items = (await previewInFull(caller, catalogId, batch)).flatMap(({ id, basis, steps }) => {
        const fixes = steps.filter(({ role, obstacle }) => role === 'fix' && !obstacle);
        // A refusal would leave the fix half made, and it would never be tried again.
        const missing = fixes.flatMap(({ missingPrivileges }) => missingPrivileges);
        for (const privilege of missing) lacking.add(privilege);
        return missing.length > 0
          ? []
          : { id, basis, reason: REASON, digests: fixes.map(({ digest }) => digest) };
      });
      if (items.length > 0) await approve(caller, { catalogId, items });
    }
  } catch (error) {
    if (!(error instanceof LineamentError)) throw error;
    services.log.warn({ cause: error.message, catalogId }, 'Automatic fixes wait for the next scan');
  }
  if (lacking.size > 0)
    services.log.warn({ catalogId, privileges: [...lacking] }, 'Some automatic fixes wait for a privilege');
  await db.catalog.update({ where: { id: catalogId }, data: { autoAppliedScanId: scan.id } });
}
