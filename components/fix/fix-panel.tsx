import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import type { ChangeReview } from '@/engine/change/review';

export function FixPanel({ review }: { catalogId: string; review: ChangeReview }): ReactNode {
  return review.coverage.blindSpots.map(({ reason, remedy }) => (
    <Notice key={reason} tone="medium">
      No code is written. {reason} {remedy}
    </Notice>
  ));
}
