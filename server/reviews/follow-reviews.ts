import type { ChangeProgress } from '@/engine/change/change-progress';
import { isInForce } from '@/engine/policy/exception-policy';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Services } from '@/server/core/caller';
import { SYSTEM } from '@/server/platform/actors';
import { type Basis, basisOf, reviewOn } from './review-change';
import { judgementOf } from './review-status';
import { headlineOf, type ReviewRow, storedOf } from './stored-review';

export interface FollowedReview {
  row: ReviewRow;
  progress: ChangeProgress;
  /** It was judged by an earlier scan or policy, or by an acceptance that has since expired. */
  isOutdated: boolean;
}

/**
 * Brings reviews up to date. One that has ever been held is judged again whenever its grounds change.
 * Reading does this too, so that no status waits for a scan that may fail or never come.
 */
export async function followReviews(
  services: Services,
  catalogId: string,
  rows: readonly ReviewRow[],
): Promise<FollowedReview[]> {
  if (rows.length === 0) return [];
  const basis = await basisOf(services, catalogId);
  const progresses = await services.graph.ask(basis.snapshotId, 'changeProgress', rows.map(headlineOf));
  const followed: FollowedReview[] = [];
  for (const [at, stored] of rows.entries()) {
    const progress = progresses[at] ?? 'pending';
    const isDue = stored.status !== 'saved' && progress === 'pending' && isOutdated(stored, basis);
    const row = isDue ? await judgeAgain(services, stored, basis) : stored;
    followed.push({ row, progress, isOutdated: isOutdated(row, basis) });
  }
  return followed;
}

/** After a scan, so that the trail says when a review became ready even if nobody looks. */
export async function followHeldReviews(services: Services, catalogId: string): Promise<void> {
  const where = { catalogId, status: { not: 'saved' } } as const;
  await followReviews(
    services,
    catalogId,
    await services.db.review.findMany({ where, omit: { view: true } }),
  );
}

export function isOutdated(row: ReviewRow, { scanId, policyVersion, policy, now }: Basis): boolean {
  return (
    row.scanId !== scanId ||
    row.policyVersion !== policyVersion ||
    policy.acceptedBlindSpots.some((one) => isInForce(one, row.judgedAt.getTime()) && !isInForce(one, now))
  );
}

async function judgeAgain(services: Services, row: ReviewRow, basis: Basis): Promise<ReviewRow> {
  const { db } = services;
  const { id, catalogId } = row;
  const { subject, change, title } = headlineOf(row);
  const view = await reviewOn(services, basis, {
    asset: subject.asset,
    column: subject.column ?? '',
    change,
  });
  const { coverage } = view.review;
  const status = judgementOf(coverage, true);
  const { scanId, policyVersion, now } = basis;
  await changeCatalog({ db, actor: SYSTEM }, catalogId, async (tx) => {
    const { count } = await tx.review.updateMany({
      // Of two readers that judge at once, the first one counts.
      where: { id, judgedAt: row.judgedAt },
      data: { ...storedOf(view), status, scanId, policyVersion, judgedAt: new Date(now) },
    });
    if (count === 0 || status === row.status) return null;
    const summary =
      status === 'ready'
        ? `“${title}” is ready: no blind spot blocks it any more`
        : `“${title}” is on hold again. ${coverage.blindSpots[0]?.reason}`;
    return { action: 'reviewed', summary, receipt: { reviewId: id } };
  });
  const judged = await db.review.findUnique({ where: { id }, omit: { view: true } });
  if (!judged) return row;
  // The first may have gone by an earlier scan or policy.
  const isBehind = judged.scanId < scanId || judged.policyVersion < policyVersion;
  return isBehind ? judgeAgain(services, judged, await basisOf(services, catalogId)) : judged;
}
