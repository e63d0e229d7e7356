import type { ReactNode } from 'react';
import { ExplainReview } from '@/components/assistant/explain-review';
import { GraphPanel } from '@/components/graph/graph-panel';
import { useCatalog } from '@/components/shared/catalog-context';
import { Section } from '@/components/shared/ui/section';
import type { Place } from '@/engine/catalog/place';
import { percentOf } from '@/engine/change/wording';
import type { ReviewView } from '@/engine/reports/views/change-view';
import { AffectedTable } from './affected-table';
import { BlindSpots } from './blind-spots';
import { ContractPanel } from './contracts/contract-panel';
import { CoverageTerms } from './coverage-terms';
import { FixPanel } from './fix/fix-panel';
import { VerdictChip } from './verdict-chip';
import { WhomToTell } from './whom-to-tell';

/** A graph with flags of its own leaves out the badges of findings, which would compete with the effects. */
const NO_BADGES: ReadonlySet<string> = new Set();

/** The answer, the path, and then what to do about it. */
export function ReviewBody({
  view: { review, graph },
  onChoosePlace,
}: {
  view: ReviewView;
  onChoosePlace(place: Place): void;
}): ReactNode {
  const { catalogId } = useCatalog();
  const { subject, change, isSafeAnywhere, affected } = review;
  const [answer, ...caveats] = review.summary.split(/(?<=\.) (?=It may |Nothing can |No inventory )/);
  const whatIf = { catalogId, subject, change };
  return (
    <div className="space-y-6 px-5 pt-4 pb-8">
      <div className="space-y-1.5" aria-live="polite">
        <div className="flex items-center gap-2 text-muted text-xs">
          <VerdictChip verdict={review.verdict} />
          {isSafeAnywhere ? 'whatever is downstream' : `with ${percentOf(review.coverage.score)} coverage`}
        </div>
        <h2 className="wrap-anywhere font-semibold text-xl leading-snug tracking-tight">{answer}</h2>
        {caveats.length > 0 && <p className="wrap-anywhere text-muted">{caveats.join(' ')}</p>}
      </div>
      <BlindSpots review={review} />
      {!isSafeAnywhere && (
        <>
          <div className="flex flex-col overflow-hidden rounded-lg border">
            <GraphPanel
              // A new question is framed anew.
              key={JSON.stringify([subject, change.kind])}
              view={graph}
              focus={subject}
              flagged={NO_BADGES}
              fitsContent
              fileName="change-review"
              onChoosePlace={onChoosePlace}
              toolbar={<h2 className="font-semibold">Drift path</h2>}
            />
          </div>
          <div className="grid grid-cols-1 items-start gap-6 xl:grid-cols-[minmax(0,1fr)_21rem]">
            <AffectedTable review={review} />
            <div className="grid grid-cols-1 gap-6 md:max-xl:grid-cols-2">
              <CoverageTerms coverage={review.coverage} />
              {affected.length > 0 && <WhomToTell review={review} />}
            </div>
          </div>
          <ExplainReview {...whatIf} />
          <FixPanel catalogId={catalogId} review={review} />
        </>
      )}
      <Section title="Contract">
        <ContractPanel {...whatIf} />
      </Section>
    </div>
  );
}
