import type { ChangeProgress } from '@/engine/change/change-progress';
import type { Coverage } from '@/engine/change/review';
import type { Review } from '@/server/platform/db/generated/client';

/** What a review's last judgement found. It is stored. */
export type Judgement = Review['status'];
export type ReviewStatus = Judgement | Exclude<ChangeProgress, 'pending'>;

export function judgementOf({ blindSpots }: Coverage, wasHeld: boolean): Judgement {
  if (blindSpots.length > 0) return 'held';
  return wasHeld ? 'ready' : 'saved';
}

/** Once the catalog has overtaken a change, there is nothing to hold or to be ready for. */
export function statusOf(judgement: Judgement, progress: ChangeProgress): ReviewStatus {
  return progress === 'pending' ? judgement : progress;
}
