import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import { describeProposal } from '@/engine/change/proposed-change';
import { reviewSchema } from '@/engine/change/review';
import type { ChangeRequest } from '@/engine/change/review-change';
import { type ReviewView, reviewViewSchema } from '@/engine/reports/views/change-view';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller, InCatalog, Services } from '@/server/core/caller';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import { SYSTEM } from '@/server/platform/actors';
import type { Review } from '@/server/platform/db/generated/client';
import { asJson, fromJson } from '@/server/platform/db/storable';
import { previewReview } from './review-change';

const headlineSchema = reviewSchema
  .pick({ verdict: true, summary: true, subject: true, change: true })
  .extend({ title: z.string() });
type ReviewHeadline = z.output<typeof headlineSchema>;

export interface ReviewEntry extends ReviewHeadline, Pick<Review, 'id' | 'status' | 'actor'> {
  createdAt: string;
  judgedAt: string;
}

export interface SavedReview extends ReviewEntry {
  view: ReviewView;
  /** There has been a scan, or an edit of the policy, since it was judged. */
  isOutdated: boolean;
}

const PAGE = 50;

function storedOf(view: ReviewView): { headline: object; view: object } {
  const { verdict, summary, subject, change, assets } = view.review;
  const table = assets.find(({ urn }) => urn === subject.asset)?.name;
  const title = describeProposal(`${table}.${subject.column}`, change);
  const headline: ReviewHeadline = { verdict, summary, subject, change, title };
  return { headline: asJson(headline), view: asJson(view) };
}

function entryOf({ id, headline, status, actor, createdAt, judgedAt }: Omit<Review, 'view'>): ReviewEntry {
  const times = { createdAt: createdAt.toISOString(), judgedAt: judgedAt.toISOString() };
  return { ...fromJson(headlineSchema, headline), id, status, actor, ...times };
}

/** Saves the answer as it is now. One that a blind spot blocks is held. Returns its id. */
export async function saveReview(caller: Caller, request: InCatalog & ChangeRequest): Promise<string> {
  const { catalogId } = request;
  const scanId = (await lastGoodScan(caller.db, catalogId))?.id ?? 0;
  const view = await previewReview(caller, request);
  const status = view.review.coverage.blindSpots.length > 0 ? 'held' : 'saved';
  const id = randomBytes(6).toString('hex');
  await changeCatalog(caller, catalogId, async (tx, { policyVersion }) => {
    await tx.review.create({
      data: { id, catalogId, status, scanId, policyVersion, actor: caller.actor.name, ...storedOf(view) },
    });
    const summary = `${status === 'held' ? 'Held' : 'Saved'} a review. ${view.review.summary}`;
    return { action: 'reviewed', summary, receipt: { reviewId: id } };
  });
  return id;
}

export async function getReview(
  { db }: Caller,
  { catalogId, id }: InCatalog & { id: string },
): Promise<SavedReview> {
  const row = await db.review.findFirst({
    where: { id, catalogId },
    include: { catalog: { select: { policyVersion: true } } },
  });
  if (!row) throw new LineamentError('not-found', 'There is no such review. It may have been deleted.');
  const isOutdated =
    row.scanId !== (await lastGoodScan(db, catalogId))?.id || row.policyVersion !== row.catalog.policyVersion;
  return { ...entryOf(row), view: fromJson(reviewViewSchema, row.view), isOutdated };
}

/** Newest first. */
export async function listReviews(
  { db }: Caller,
  { catalogId, cursor }: InCatalog & { cursor?: number | null },
): Promise<{ reviews: ReviewEntry[]; ready: number; nextCursor: number | null }> {
  const skip = cursor ?? 0;
  const rows = await db.review.findMany({
    where: { catalogId },
    omit: { view: true },
    orderBy: [{ createdAt: 'desc' }, { id: 'asc' }],
    skip,
    take: PAGE + 1,
  });
  return {
    reviews: rows.slice(0, PAGE).map(entryOf),
    ready: await db.review.count({ where: { catalogId, status: 'ready' } }),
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
    return { action: 'reviewed', summary: `Deleted the review “${entryOf(row).title}”` };
  });
}

/** After a scan, judges each held review again, and marks as ready those that no blind spot blocks any more. */
export async function releaseHeldReviews(
  services: Services,
  catalogId: string,
  scanId: number,
): Promise<void> {
  const { db } = services;
  for (const row of await db.review.findMany({
    where: { catalogId, status: 'held' },
    omit: { view: true },
  })) {
    const { subject, change, title } = entryOf(row);
    const view = await previewReview(services, {
      catalogId,
      asset: subject.asset,
      column: subject.column ?? '',
      change,
    }).catch((error) => {
      // Its column has gone, or its new name is taken, so there is nothing to be ready for.
      if (error instanceof LineamentError) return null;
      throw error;
    });
    if (!view) continue;
    const status = view.review.coverage.blindSpots.length > 0 ? 'held' : 'ready';
    await changeCatalog({ db, actor: SYSTEM }, catalogId, async (tx, { policyVersion }) => {
      const data = { ...storedOf(view), status, scanId, policyVersion, judgedAt: new Date() } as const;
      const { count } = await tx.review.updateMany({ where: { id: row.id, status: 'held' }, data });
      if (count === 0 || status === 'held') return null;
      const summary = `“${title}” is ready: no blind spot blocks it any more`;
      return { action: 'reviewed', summary, receipt: { reviewId: row.id } };
    });
  }
}
