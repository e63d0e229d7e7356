'use client';

import { usePrefetchQuery, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { FeedChip } from '@/components/catalogs/feed-chip';
import { RescanButton, ScanStatus } from '@/components/catalogs/scan-status';
import { FindingLinks } from '@/components/findings/finding-links';
import { inboxSearch } from '@/components/findings/inbox/use-inbox';
import { type StatusCounts, useStatusCounts } from '@/components/findings/use-status-counts';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { CATALOGS_ROUTE } from '@/components/shared/routes';
import { SeverityChip } from '@/components/shared/severity-chip';
import { ButtonLink } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { Section } from '@/components/shared/ui/section';
import { Loaded, Loading } from '@/components/shared/ui/states';
import { DAY, formatTime, TimeAgo } from '@/components/shared/ui/time';
import { useSession } from '@/components/shared/use-session';
import { count, formatNumber } from '@/engine/base/prose';
import { SEVERITIES } from '@/engine/base/severity';
import { SOON_DAYS } from '@/engine/findings/due-dates';
import type { Changes, Overview } from '@/server/core/findings/overview';
import { NotChecked } from './not-checked';
import { TrendChart } from './trend-chart';
import { Workloads } from './workloads';

const STALE_AFTER = 7 * DAY;

export function OverviewPage(): ReactNode {
  const { catalog, catalogId } = useCatalog();
  const query = useQuery(useTRPC().findings.overview.queryOptions({ catalogId }));
  // A large graph takes seconds to load, and nearly every page after this one needs it.
  usePrefetchQuery(useTRPC().graph.estate.queryOptions({ catalogId }));
  const counts = useStatusCounts(catalogId);
  const scannedAt = catalog.goodScan?.at ?? '';
  const actions = (
    <>
      <FeedChip catalog={catalog} />
      <p className="mr-1 text-muted">
        Scanned <TimeAgo at={scannedAt} />
      </p>
      <RescanButton catalog={catalog} />
    </>
  );
  return (
    <>
      <PageBar title="Overview" actions={actions} />
      <PageBody>
        <div className="mx-auto max-w-6xl space-y-6 p-6">
          {catalog.kind === 'demo' && (
            <Notice
              tone="accent"
              action={<ButtonLink href={CATALOGS_ROUTE}>Add your own catalog</ButtonLink>}
            >
              This is a demo: the dbt project, dashboards and models of an invented credit union, with faults
              planted in it.
            </Notice>
          )}
          <ScanStatus catalog={catalog} />
          {Date.now() - Date.parse(scannedAt) > STALE_AFTER && (
            <Notice tone="medium">This scan is over a week old. The catalog may have changed since.</Notice>
          )}
          <Loaded query={query}>
            {(overview) =>
              overview && counts ? <OverviewBody overview={overview} counts={counts} /> : <Loading />
            }
          </Loaded>
        </div>
      </PageBody>
    </>
  );
}

function OverviewBody({ overview, counts }: { overview: Overview; counts: StatusCounts }): ReactNode {
  const { catalogId, routes } = useCatalog();
  const { hasSignIn } = useSession();
  const top = useQuery(useTRPC().findings.list.queryOptions({ catalogId, limit: 6 }));
  const { summary, trend, comparedWith, isByDay, appeared, fixed, setAside } = overview;
  const since = isByDay ? 'recently' : 'since the previous scan';
  const otherCounts = Object.entries({
    'in the backlog': counts.backlog,
    'dismissed or set aside': counts.dismissed,
    resolved: counts.resolved,
  }).flatMap(([name, total]) => (total > 0 ? `${formatNumber(total)} ${name}` : []));
  return (
    <>
      <div className="flex items-center justify-between gap-x-6 gap-y-3 max-md:flex-wrap">
        <div>
          <h2 className="font-semibold text-2xl tracking-tight">{headlineOf(counts, overview)}</h2>
          <p className="mt-1 text-muted">
            In {count(summary.size.datasets, 'dataset')} with {count(summary.size.columns, 'column')}.{' '}
            {otherCounts.length > 0 && `Other findings: ${otherCounts.join(', ')}.`}
          </p>
        </div>
        <ButtonLink href={routes.inbox()} look="primary">
          Open the inbox
        </ButtonLink>
      </div>

      <DueNotice counts={counts} />

      <ul className="grid grid-cols-2 gap-3 lg:grid-cols-4">
        {SEVERITIES.map((severity) => (
          <li key={severity}>
            <Link
              href={routes.inbox(inboxSearch({ severity: [severity] }))}
              className="flex items-center justify-between rounded-lg border px-4 py-3 hover:bg-hover"
            >
              <SeverityChip severity={severity} />
              <span className="font-semibold text-2xl tabular-nums">
                {formatNumber(counts.ofSeverity(severity))}
              </span>
            </Link>
          </li>
        ))}
      </ul>

      <div className="grid grid-cols-1 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)] gap-6">
        <Section title="Most urgent">
          <Loaded query={top}>
            {({ items }) =>
              items.length > 0 ? (
                <FindingLinks findings={items} />
              ) : (
                <EmptyNote>No finding is waiting.</EmptyNote>
              )
            }
          </Loaded>
        </Section>
        <Section title="Trend">
          <TrendChart trend={trend} />
        </Section>
      </div>

      {hasSignIn && counts.attention > 0 && <Workloads />}

      {comparedWith && (
        <div className="grid grid-cols-1 gap-6 md:grid-cols-2">
          <ChangeList title={`New or worse ${since}`} changes={appeared} />
          <ChangeList title={`Fixed ${since}`} changes={fixed} />
          {setAside.count > 0 && <ChangeList title="Set aside by the policy, not fixed" changes={setAside} />}
          <p className="col-span-full -mt-3 text-muted text-xs">
            Compared with the scan of {formatTime(comparedWith)}.{' '}
            {isByDay
              ? 'A followed catalog is compared with the day before, or else with its first scan.'
              : 'A scan that follows an approval or an edit of the policy counts with the one before it.'}
          </p>
        </div>
      )}
      <NotChecked summary={summary} />
    </>
  );
}

function DueNotice({ counts: { overdue, soon } }: { counts: StatusCounts }): ReactNode {
  const { routes } = useCatalog();
  if (overdue + soon === 0) return null;
  const due = overdue > 0 ? 'overdue' : 'soon';
  const link = (
    <ButtonLink href={routes.inbox(inboxSearch({ due }))}>
      {overdue > 0 ? 'Show the overdue' : 'Show them'}
    </ButtonLink>
  );
  return (
    <Notice tone={overdue > 0 ? 'medium' : 'neutral'} action={link}>
      {overdue > 0 && `${count(overdue, 'finding is', 'findings are')} overdue. `}
      {soon > 0 && `${count(soon, 'finding is', 'findings are')} due within ${SOON_DAYS} days.`}
    </Notice>
  );
}

function headlineOf(counts: StatusCounts, { summary }: Overview): string {
  if (counts.attention > 0) return `${count(counts.attention, 'finding needs', 'findings need')} attention`;
  if (counts.backlog > 0) return 'Nothing new needs attention';
  if (summary.assets === 0) return 'This catalog holds no assets to check';
  return summary.notChecked.length + summary.malformed.count > 0
    ? 'No open findings in the assets that could be checked'
    : 'Nothing needs attention';
}

function ChangeList({ title, changes }: { title: string; changes: Changes }): ReactNode {
  const { count: total, examples } = changes;
  return (
    <Section
      title={`${title} (${formatNumber(total)})`}
      aside={total > examples.length && `the top ${examples.length}`}
    >
      {total > 0 ? <FindingLinks findings={examples} /> : <EmptyNote>None.</EmptyNote>}
    </Section>
  );
}

function EmptyNote({ children }: { children: ReactNode }): ReactNode {
  return <p className="rounded-lg border px-3 py-2.5 text-muted">{children}</p>;
}
