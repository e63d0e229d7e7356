import { type ReactNode, useMemo } from 'react';
import { ExplainReview } from '@/components/assistant/explain-review';
import { GraphPanel } from '@/components/graph/graph-panel';
import { useCatalog } from '@/components/shared/catalog-context';
import { Section } from '@/components/shared/ui/section';
import { WholeName } from '@/components/shared/ui/whole-name';
import type { Place } from '@/engine/catalog/place';
import { indexByUrn } from '@/engine/catalog/place-name';
import { answerOfReview, joinAnswer } from '@/engine/change/answer';
import { percentOf } from '@/engine/change/wording';
import { affectedRows } from '@/engine/reports/affected-list';
import type { ReviewView } from '@/engine/reports/views/change-view';
import { AffectedList } from './affected/affected-list';
import { FirstAssets } from './affected/first-assets';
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
  isPast = false,
  onChoosePlace,
}: {
  view: ReviewView;
  /** The catalog has overtaken the change, so there is nothing left to draft or to accept. */
  isPast?: boolean;
  onChoosePlace(place: Place): void;
}): ReactNode {
  const { catalogId } = useCatalog();
  const { subject, change, isSafeAnywhere } = review;
  const { answer, assets, rows } = useMemo(() => {
    const assets = indexByUrn(review.assets);
    return { answer: answerOfReview(review), assets, rows: affectedRows(review.affected, assets) };
  }, [review]);
  const whatIf = { catalogId, subject, change };
  return (
    <div className="space-y-6 px-5 pt-4 pb-8">
      <div className="space-y-1.5" aria-live="polite">
        <div className="flex items-center gap-2 text-muted text-xs">
          <VerdictChip verdict={review.verdict} />
          {isSafeAnywhere ? 'whatever is downstream' : `with ${percentOf(review.coverage.score)} coverage`}
        </div>
        <h2 className="font-semibold text-lg leading-snug tracking-tight sm:text-xl">
          <WholeName>{answer.headline}</WholeName>
        </h2>
        <FirstAssets rows={rows} />
        {answer.notes.length > 0 && <p className="wrap-anywhere text-muted">{answer.notes.join(' ')}</p>}
      </div>
      {!isPast && <BlindSpots review={review} />}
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
            <AffectedList rows={rows} assets={assets} summary={joinAnswer(answer)} />
            <div className="grid grid-cols-1 items-start gap-6 md:max-xl:grid-cols-2">
              {rows.length > 0 && <WhomToTell rows={rows} />}
              <CoverageTerms coverage={review.coverage} />
            </div>
          </div>
          {!isPast && <ExplainReview {...whatIf} />}
          {!isPast && <FixPanel catalogId={catalogId} review={review} />}
        </>
      )}
      {!isPast && (
        <Section title="Contract">
          <ContractPanel {...whatIf} />
        </Section>
      )}
    </div>
  );
}
