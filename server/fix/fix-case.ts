import { digestOf } from '@/engine/base/digest';
import { LineamentError } from '@/engine/base/errors';
import { placeKey } from '@/engine/catalog/place';
import { describeProposal } from '@/engine/change/proposed-change';
import type { ChangeReview } from '@/engine/change/review';
import type { ChangeRequest } from '@/engine/change/review-change';
import { type Override, type Refusal, refusalOf } from '@/engine/dbt-fix/refusal';
import type { Services } from '@/server/core/caller';
import { askGraph, snapshotOf } from '@/server/core/graph/explore';
import type { DiffedFix } from '@/server/core/graph/fix-queries';
import { getPolicy } from '@/server/core/policy/edit-policy';
import type { DbtSettings } from '@/server/sources/dbt/read-project';

export interface FixRequest extends ChangeRequest {
  catalogId: string;
}

/** A change, judged here and now. What a browser says of its coverage is never trusted. */
export interface FixCase {
  /** Equal for the same change to the same column. */
  key: string;
  review: ChangeReview;
  refusal: Refusal | null;
  override: Override | null;
}

export async function openCase(services: Services, { catalogId, ...request }: FixRequest): Promise<FixCase> {
  const { db, graph } = services;
  const { policy } = await getPolicy(services, { catalogId });
  const { asset, column, change } = request;
  const snapshotId = await snapshotOf(services, catalogId);
  const review = await graph.ask(snapshotId, 'reviewForFix', { asset, column, change, policy });
  const key = digestOf(describeProposal(placeKey(review.subject), review.change));
  const refusal = refusalOf(review);
  const entry =
    refusal &&
    (await db.auditEntry.findFirst({
      where: {
        catalogId,
        action: 'overridden',
        receipt: { path: ['covers'], equals: scopeOf(key, refusal) },
      },
      orderBy: { position: 'desc' },
    }));
  const override = entry && {
    reason: entry.reason ?? '',
    by: entry.actor,
    blindSpots: review.coverage.blindSpots,
  };
  return { key, review, refusal, override };
}

/** An override is for one change and the blind spots that its author saw. A new one blocks again. */
export function scopeOf(key: string, { blindSpots }: Refusal): string {
  return digestOf(
    JSON.stringify([key, blindSpots.map(({ kind, platform, asset }) => [kind, platform, asset])]),
  );
}

export async function planCase(
  services: Services,
  catalogId: string,
  { review, refusal, override }: FixCase,
  settings: DbtSettings,
): Promise<DiffedFix & { digest: string }> {
  if (refusal && !override) throw new LineamentError('refused', refusal.summary);
  const fix = await askGraph(services, catalogId, 'planFix', {
    review,
    settings,
  });
  return {
    ...fix,
    digest: digestOf(JSON.stringify([settings.folder, fix.fingerprint, fix.patch, override])),
  };
}
