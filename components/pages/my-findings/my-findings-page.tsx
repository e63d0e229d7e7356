'use client';

import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useCatalogs } from '@/components/catalogs/use-catalogs';
import { DueChip } from '@/components/findings/due-chip';
import { inboxSearch } from '@/components/findings/inbox/use-inbox';
import { useTRPC } from '@/components/shared/api/trpc';
import { PageBar, PageBody } from '@/components/shared/page';
import { routesOf } from '@/components/shared/routes';
import { SeverityChip } from '@/components/shared/severity-chip';
import { Button } from '@/components/shared/ui/button';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { useMay } from '@/components/shared/use-session';
import { uniqueBy } from '@/engine/base/collections';
import { count, formatNumber, listOf } from '@/engine/base/prose';
import { SOON_DAYS } from '@/engine/findings/due-dates';
import type { MyFinding } from '@/server/core/findings/my-findings';
import type { Workload } from '@/server/core/findings/workload';
import { Mentions } from './mentions';

export function MyFindingsPage(): ReactNode {
  const trpc = useTRPC();
  const workload = useQuery(trpc.findings.myWorkload.queryOptions());
  const list = useInfiniteQuery(
    trpc.findings.mine.infiniteQueryOptions({}, { getNextPageParam: (page) => page.nextCursor }),
  );
  return (
    <>
      <PageBar title="My findings" />
      <PageBody>
        <div className="mx-auto grid max-w-7xl grid-cols-1 items-start gap-8 p-6 xl:grid-cols-[minmax(0,1fr)_22rem]">
          <div className="space-y-4">
            <Loaded query={workload}>{(data) => <Headline workload={data} />}</Loaded>
            <Loaded query={list}>
              {({ pages }) => <Rows findings={pages.flatMap(({ items }) => items)} />}
            </Loaded>
            {list.hasNextPage && <Button onClick={() => list.fetchNextPage()}>Show more</Button>}
          </div>
          <Mentions />
        </div>
      </PageBody>
    </>
  );
}

function Headline({ workload: { open, overdue, soon } }: { workload: Workload }): ReactNode {
  const canAct = useMay('triage');
  const pressing = [
    ...(overdue > 0 ? [`${formatNumber(overdue)} overdue`] : []),
    ...(soon > 0 ? [`${formatNumber(soon)} due within ${SOON_DAYS} days`] : []),
  ];
  const whenNone = canAct
    ? 'Findings that are routed or assigned to you appear here, from every catalog that you can see.'
    : 'Findings are assigned only to approvers and admins, since a viewer cannot act on them.';
  return (
    <div>
      <h2 className="font-semibold text-2xl tracking-tight">
        {open > 0
          ? `${count(open, 'finding needs', 'findings need')} your attention`
          : 'Nothing is waiting for you'}
      </h2>
      <p className="mt-1 text-muted">
        {open === 0
          ? whenNone
          : pressing.length > 0
            ? `${listOf(pressing)}.`
            : 'None is overdue, or due soon.'}
      </p>
    </div>
  );
}

function Rows({ findings }: { findings: MyFinding[] }): ReactNode {
  const catalogs = useCatalogs().data ?? [];
  if (findings.length === 0) return null;
  const keyOf = ({ catalogId, id }: MyFinding): string => `${catalogId} ${id}`;
  return (
    <ul aria-label="My findings" className={BOX_CLASS}>
      {uniqueBy(findings, keyOf).map((finding) => (
        <li key={keyOf(finding)}>
          <Link
            href={routesOf(finding.catalogId).finding(finding.id, inboxSearch({ mine: true }))}
            prefetch={false}
            className="flex min-h-13 items-center gap-x-3 gap-y-1 px-3 py-1.5 -outline-offset-2 hover:bg-hover max-md:flex-wrap"
          >
            <SeverityChip severity={finding.severity} />
            <span className="grid min-w-0 flex-1 max-md:order-last max-md:basis-full">
              <span className="wrap-anywhere font-medium md:truncate">{finding.title}</span>
              <span className="truncate text-muted text-xs">
                {catalogs.find(({ id }) => id === finding.catalogId)?.name} ·{' '}
                {finding.summary.replaceAll('`', '')}
              </span>
            </span>
            <DueChip dueAt={finding.dueAt} showsAny />
          </Link>
        </li>
      ))}
    </ul>
  );
}
