import { ChevronRight, CircleAlert, CircleHelp } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { AssetLink } from '@/components/shared/asset-link';
import { useCatalog } from '@/components/shared/catalog-context';
import { PlatformMark } from '@/components/shared/platform-mark';
import { CappedList } from '@/components/shared/ui/capped';
import { count, formatNumber } from '@/engine/base/prose';
import type { Breach, RuleView } from '@/engine/reports/views/rules-view';

interface RuleOutcomeProps {
  view: RuleView;
  /** A rule that is not saved has no findings to link to, and a link would lose the draft. */
  isDraft?: boolean;
}

/** Where a rule is broken, and what could not be told. */
export function RuleOutcome({ view, isDraft = false }: RuleOutcomeProps): ReactNode {
  const { state, summary, breaches, breachCount, doubts, warnings } = view;
  const unlisted = breachCount - breaches.length;
  return (
    <div className="min-w-0 space-y-2">
      {state !== 'cannot-tell' && <p className="wrap-anywhere text-muted">{summary}</p>}
      {breaches.length > 0 && (
        <div>
          <CappedList label="Where it is broken" items={breaches} max={4}>
            {(breach) => (
              <li key={breach.id}>
                <BreachRow breach={breach} isDraft={isDraft} />
              </li>
            )}
          </CappedList>
        </div>
      )}
      {unlisted > 0 && (
        <p className="text-muted">{count(unlisted, 'more is', 'more are')} not listed here.</p>
      )}
      {doubts.map((doubt) => (
        <Doubt key={doubt.reason} doubt={doubt} isDraft={isDraft} />
      ))}
      {warnings.map((warning) => (
        <p key={warning} className="wrap-anywhere flex gap-2">
          <CircleAlert className="mt-0.75 text-medium" /> {warning}
        </p>
      ))}
    </div>
  );
}

function BreachRow({
  breach: { id, asset, summary },
  isDraft,
}: {
  breach: Breach;
  isDraft: boolean;
}): ReactNode {
  const { routes } = useCatalog();
  const content = (
    <>
      <PlatformMark {...asset} />
      <span className="wrap-anywhere min-w-0 flex-1">
        <span className="font-medium">{asset.name}</span>{' '}
        <span className="text-muted text-xs">{asset.location}</span>
        <span className="block text-muted">{summary}</span>
      </span>
    </>
  );
  const className = 'flex items-start gap-2.5 px-3 py-2';
  if (isDraft) return <div className={className}>{content}</div>;
  return (
    <Link
      href={routes.finding(id)}
      prefetch={false}
      className={`${className} -outline-offset-2 hover:bg-hover`}
    >
      {content}
      <ChevronRight className="self-center text-muted" />
    </Link>
  );
}

function Doubt({ doubt, isDraft }: { doubt: RuleView['doubts'][number]; isDraft: boolean }): ReactNode {
  const { reason, examples } = doubt;
  const more = doubt.count - examples.length;
  return (
    <div className="flex gap-2">
      <CircleHelp className="mt-0.75 text-medium" />
      <div className="wrap-anywhere min-w-0 flex-1">
        {reason}
        {examples.length > 0 && !isDraft && (
          <details>
            <summary className="w-fit py-1 text-accent text-xs">Show {count(doubt.count, 'asset')}</summary>
            <ul className="grid gap-3 py-1 sm:grid-cols-2 lg:grid-cols-3">
              {examples.map((asset) => (
                <li key={asset.urn} className="min-w-0">
                  <AssetLink asset={asset} />
                </li>
              ))}
              {more > 0 && <li className="text-muted">and {formatNumber(more)} more</li>}
            </ul>
          </details>
        )}
      </div>
    </div>
  );
}
