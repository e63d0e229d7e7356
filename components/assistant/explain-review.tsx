import type { ReactNode } from 'react';
import type { Place } from '@/engine/catalog/place';
import type { ProposedChange } from '@/engine/change/proposed-change';

interface ExplainReviewProps {
  catalogId: string;
  subject: Place;
  change: ProposedChange;
}

export function ExplainReview(_props: ExplainReviewProps): ReactNode {
  return null;
}
