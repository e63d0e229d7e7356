import { randomBytes } from 'node:crypto';
import { LineamentError } from '@/engine/base/errors';
import type { ChangeRequest } from '@/engine/change/review-change';
import { type ReviewView, reviewViewSchema } from '@/engine/reports/views/change-view';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller, InCatalog } from '@/server/core/caller';
import { fromJson } from '@/server/platform/db/storable';
import { type FollowedReview, followReviews } from './follow-reviews';
import { basisOf, reviewOn } from './review-change';
import { judgementOf, type ReviewStatus, statusOf } from './review-status';
import { headlineOf, type ReviewHeadline, storedOf } from './stored-review';

export interface ReviewEntry extends ReviewHeadline, Pick<FollowedReview, 'isOutdated'> {
  id: string;
  status: ReviewStatus;
  actor: string;
  createdAt: string;
  judgedAt: string;
}

export interface SavedReview extends ReviewEntry {
  view: ReviewView;
}

const PAGE = 50;

function entryOf({ row, progress, isOutdated }: FollowedReview): ReviewEntry {
  const { id, actor, createdAt, judgedAt } = row;
  const times = { createdAt: createdAt.toISOString(), judgedAt: judgedAt.toISOString() };
  return { ...headlineOf(row), id, status: statusOf(row.status, progress), actor, isOutdated, ...times };
}

/** Saves the answer as it is now. One that a blind spot blocks is held. Returns its id. */
export async function saveReview(
  caller: Caller,
  { catalogId, ...request }: InCatalog & ChangeRequest,
): Promise<string> {
  const basis = await basisOf(caller, catalogId);
  const view = await reviewOn(caller, basis, request);
  const status = judgementOf(view.review.coverage, false);
  const id = randomBytes(6).toString('hex');
  const judged = { scanId: basis.scanId, policyVersion: basis.policyVersion, judgedAt: new Date(basis.now) };
  await changeCatalog(caller, catalogId, async (tx) => {
    await tx.review.create({
      data: { id, catalogId, status, actor: caller.actor.name, ...judged, ...storedOf(view) },
    });
    const summary = `${status === 'held' ? 'Held' : 'Saved'} a review. ${view.review.summary}`;
    return { action: 'reviewed', summary, receipt: { reviewId: id } };
  });
  return id;
}

export async function getReview(
  caller: Caller,
  { catalogId, id }: InCatalog & { id: string },
): Promise<SavedReview> {
  const { review } = caller.db;
  const rows = await review.findMany({ where: { id, catalogId }, omit: { view: true } });
  const [followed] = await followReviews(caller, catalogId, rows);
  const row = await review.findFirst({ where: { id, catalogId } });
  if (!followed || !row)
    throw new LineamentError('not-found', 'There is no such review. It may have been deleted.');
  return { ...entryOf({ ...followed, row }), view: fromJson(reviewViewSchema, row.view) };
}

/** Newest first. */
export async function listReviews(
  caller: Caller,
  { catalogId, cursor }: InCatalog & { cursor?: number | null },
): Promise<{ reviews: ReviewEntry[]; nextCursor: number | null }> {
  const skip = cursor ?? 0;
  const rows = await caller.db.review.findMany({
    where: { catalogId },
    omit: { view: true },
    orderBy: [{ createdAt: 'desc' }, { id: 'asc' }],
    skip,
    take: PAGE + 1,
  });
  return {
    reviews: (await followReviews(caller, catalogId, rows.slice(0, PAGE))).map(entryOf),
    nextCursor: rows.length > PAGE ? skip + PAGE : null,
  };
}

export async function removeReview(
  caller: Caller,
  { catalogId, id }: InCatalog & { id: string },
): Promise<void> {
  await changeCatalog(caller, catalogId, async (tx) => {
    const row = await tx.review.findFirst({ where: { id, catalogId }, omit: { view: true } });
    if (!row) return null;
    await tx.review.delete({ where: { id } });
    return { action: 'reviewed', summary: `Deleted the review “${headlineOf(row).title}”` };
  });
}
