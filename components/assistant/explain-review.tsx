import type { ReactNode } from 'react';
import type { Place } from '@/engine/catalog/place';
import type { ProposedChange } from '@/engine/change/proposed-change';
import { AdvicePanel, useAdvice } from './advice-panel';

interface ExplainReviewProps {
  catalogId: string;
  subject: Place;
  change: ProposedChange;
}

export function ExplainReview(props: ExplainReviewProps): ReactNode {
  // A note about one change must not stay on the page for the next.
  return <Explainer key={JSON.stringify([props.subject, props.change])} {...props} />;
}

function Explainer({ catalogId, subject, change }: ExplainReviewProps): ReactNode {
  const explain = useAdvice(catalogId, { job: 'explain', subject, change });
  return <AdvicePanel catalogId={catalogId} jobs={[explain]} />;
}
