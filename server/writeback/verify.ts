import { groupBy } from '@/engine/base/collections';
import { placeKey } from '@/engine/catalog/place';
import type { Finding as Detected } from '@/engine/findings/finding';
import { recordAudit } from '@/server/core/audit/record-audit';
import { detailOf } from '@/server/core/findings/stored-finding';
import { SYSTEM } from '@/server/platform/actors';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import type { Approval, Finding, Scan, Verdict } from '@/server/platform/db/generated/client';
import { IS_TAKEN_BACK } from './taken-back';

const REASONS: Record<Verdict, string> = {
  verified: 'The detector no longer fires there on a fresh read.',
  ineffective: 'The detector still fires there on a fresh read.',
  regressed: 'The detector fires there again.',
};

/** Judges each standing fix by a scan that began after it was written. Recording a finding is no fix. */
export async function verifyFixes(tx: Transaction, scan: Scan): Promise<void> {
  const { catalogId } = scan;
  const approvals = await tx.approval.findMany({
    where: {
      ...{ catalogId, kind: 'approval', status: 'confirmed' },
      fix: { not: 'record' },
      finishedAt: { lte: scan.queuedAt },
      OR: [
        { verdict: null },
        { verdict: 'ineffective' },
        { verdict: 'verified', finding: { lastSeenScanId: null } },
      ],
    },
    include: { finding: { select: { status: true, lastSeenScanId: true, detail: true } } },
  });
  const takenBack = await tx.$queryRaw<{ id: number }[]>`
    SELECT id FROM "Approval" a WHERE id = ANY(${approvals.map(({ id }) => id)}::int[]) AND ${IS_TAKEN_BACK}`;
  const takenBackIds = new Set(takenBack.map(({ id }) => id));
  const judged = approvals.flatMap((approval) => {
    if (takenBackIds.has(approval.id)) return [];
    const verdict = approval.finding && verdictOf(approval, approval.finding);
    return verdict && verdict !== approval.verdict ? [{ approval, verdict }] : [];
  });
  for (const [verdict, own] of groupBy(judged, (one) => one.verdict)) {
    for (const batch of batchesOf(own.map(({ approval }) => approval.id)))
      await tx.approval.updateMany({ where: { id: { in: batch } }, data: { verdict } });
  }
  await recordAudit(
    tx,
    catalogId,
    SYSTEM,
    judged.map(({ approval: { id, title, findingId }, verdict }) => ({
      ...{ action: verdict, summary: title, reason: REASONS[verdict], findingId },
      approvalId: id,
      receipt: { scanId: scan.id },
    })),
  );
}

/** Null where the scan could not check the finding. */
function verdictOf(
  approval: Approval,
  finding: Pick<Finding, 'status' | 'lastSeenScanId' | 'detail'>,
): Verdict | null {
  if (finding.status === 'resolved') return 'verified';
  if (finding.lastSeenScanId !== null) return null;
  return verdictWhileFiring(approval, detailOf(finding).finding);
}

/** A fix of some places has worked once the finding leaves those alone. */
export function verdictWhileFiring(
  { places, verdict }: Pick<Approval, 'places' | 'verdict'>,
  { affected, affectedOmitted }: Pick<Detected, 'affected' | 'affectedOmitted'>,
): Verdict | null {
  const listed = new Set(affected.map(placeKey));
  // The places that a finding only counts may be these.
  if (places.length > 0 && !places.some((place) => listed.has(place)))
    return affectedOmitted ? null : 'verified';
  return verdict === 'verified' ? 'regressed' : 'ineffective';
}
