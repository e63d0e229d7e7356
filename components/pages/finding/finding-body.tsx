import { useQuery } from '@tanstack/react-query';
import { useQueryState } from 'nuqs';
import { type ReactNode, useMemo, useRef } from 'react';
import { FindingProposal } from '@/components/approvals/proposals/finding-proposal';
import { FindingAdvice } from '@/components/assistant/finding-advice';
import { CommentsButton } from '@/components/comments/comments-button';
import { AffectedList } from '@/components/findings/affected-list';
import { DueChip } from '@/components/findings/due-chip';
import { EvidenceList, ProofPaths } from '@/components/findings/evidence-list';
import { History } from '@/components/findings/history';
import { PROOF_PARAMETERS, ProofGraph } from '@/components/findings/proof-graph';
import { TableRisk } from '@/components/measure/warehouse/table-risk';
import { SideBySide } from '@/components/models/side-by-side';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { InboxStatusChip, SeverityChip } from '@/components/shared/severity-chip';
import { ButtonLink } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { Quoted } from '@/components/shared/ui/quoted';
import { Facts, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { formatDay } from '@/components/shared/ui/time';
import { capitalize, count } from '@/engine/base/prose';
import { placeKey } from '@/engine/catalog/place';
import { indexByUrn } from '@/engine/catalog/place-name';
import { pathsOf } from '@/engine/findings/shorten-findings';
import type { FindingView } from '@/server/core/findings/get-finding';

export function FindingBody({ view }: { view: FindingView }): ReactNode {
  const { finding } = view;
  const isResolved = view.shelf === 'resolved';
  const { catalogId } = useCatalog();
  const graphBox = useRef<HTMLDivElement>(null);
  const [, setPathIndex] = useQueryState('path', PROOF_PARAMETERS.path);
  const proof = useQuery(useTRPC().graph.proof.queryOptions({ catalogId, id: finding.id }));
  const assets = useMemo(() => indexByUrn(view.assets), [view.assets]);
  const flagged = useMemo(
    () => new Set(isResolved ? [] : finding.affected.map(placeKey)),
    [finding, isResolved],
  );
  const { reach, consumers, tier, usage } = finding.rank;

  return (
    <div className="space-y-5 p-4 md:p-6 md:pt-5">
      <div className="space-y-1.5">
        <div className="flex items-center gap-2 max-md:flex-wrap">
          <SeverityChip severity={finding.severity} />
          <h2 className="min-w-0 font-semibold text-xl tracking-tight max-md:order-last max-md:basis-full">
            {finding.title}
          </h2>
          <InboxStatusChip shelf={view.shelf} />
          <DueChip dueAt={view.dueAt} />
          <CommentsButton on={{ kind: 'finding', id: finding.id }} />
        </div>
        {isResolved ? (
          <PastSummary view={view} />
        ) : (
          <>
            <p className="max-w-5xl text-[15px] leading-6">
              <Quoted text={finding.summary} />
            </p>
            <p className="max-w-5xl text-muted">
              <strong className="font-semibold">To fix:</strong> <Quoted text={finding.remedy} />
            </p>
          </>
        )}
      </div>
      <StatusNotices view={view} isProofWhole={proof.data?.isWhole ?? true} />
      <FindingAdvice findingId={finding.id} />
      {finding.measurable && <TableRisk urn={finding.asset} measurable={finding.measurable} />}
      {finding.comparisons && <SideBySide comparisons={finding.comparisons} />}
      <FindingProposal id={finding.id} />

      <div ref={graphBox} className="flex min-h-40 scroll-mt-4 flex-col overflow-hidden rounded-lg border">
        <Loaded query={proof}>
          {(graph) => <ProofGraph finding={finding} view={graph} flagged={flagged} />}
        </Loaded>
      </div>

      <div className="grid grid-cols-1 gap-8 xl:grid-cols-[minmax(0,1fr)_22rem]">
        <div className="min-w-0 space-y-6">
          <AffectedList finding={finding} assets={assets} isPast={isResolved} />
          <EvidenceList evidence={finding.evidence} assets={assets} isPast={isResolved} />
          <ProofPaths
            proof={pathsOf(finding)}
            links={proof.data?.links}
            assets={assets}
            flagged={flagged}
            onHighlight={(index) => {
              void setPathIndex(index);
              graphBox.current?.scrollIntoView({ block: 'nearest' });
            }}
          />
        </div>
        <div className="space-y-6">
          <Section title={isResolved ? 'How it ranked' : 'Why it ranks here'}>
            <Facts
              facts={[
                ['Severity', capitalize(finding.severity)],
                [
                  'Reach',
                  `${count(reach, 'other asset')}${consumers > 0 ? `, with ${count(consumers, 'report or model', 'reports or models')}` : ''}`,
                ],
                ['Tier', tier ?? 'None recorded'],
                [
                  'Usage',
                  usage === null
                    ? 'Not recorded'
                    : count(usage, 'recent query or view', 'recent queries or views'),
                ],
              ]}
            />
          </Section>
          <History id={finding.id} history={view.history} />
        </div>
      </div>
    </div>
  );
}

/** A finding's text is in the present tense, so once it is resolved that is only quoted, and on request. */
function PastSummary({ view: { finding, history, lastSeenAt } }: { view: FindingView }): ReactNode {
  const resolvedAt = history.find(({ kind }) => kind === 'resolved')?.at;
  return (
    <>
      <p className="max-w-5xl text-[15px] leading-6">
        This is no longer a problem. A scan{resolvedAt && ` on ${formatDay(resolvedAt)}`} checked its assets
        again, and did not find it.
      </p>
      <details className="max-w-5xl text-muted">
        <summary className="cursor-pointer">
          What was reported{lastSeenAt && ` on ${formatDay(lastSeenAt)}`}
        </summary>
        <blockquote className="mt-1.5 border-l-2 pl-3">
          <Quoted text={finding.summary} />
        </blockquote>
      </details>
    </>
  );
}

function StatusNotices({
  view: { dismissal, isUnconfirmed },
  isProofWhole,
}: {
  view: FindingView;
  isProofWhole: boolean;
}): ReactNode {
  const { routes } = useCatalog();
  return (
    <>
      {dismissal?.cause && (
        <Notice action={<ButtonLink href={routes.policy}>Open the policy</ButtonLink>}>
          Set aside by the policy: “{dismissal.reason}”
        </Notice>
      )}
      {dismissal && !dismissal.cause && (
        <Notice>
          Dismissed by {dismissal.by}
          {dismissal.until && ` until ${formatDay(dismissal.until)}`}: “{dismissal.reason}”
        </Notice>
      )}
      {isUnconfirmed && (
        <Notice tone="medium">
          The last scan could not check this finding's assets, so it is neither confirmed nor resolved.
        </Notice>
      )}
      {!isProofWhole && (
        <Notice>
          The catalog has changed since this was found. The graph shows only the part of the proof that is
          still in the catalog.
        </Notice>
      )}
    </>
  );
}
