'use client';

import { useMutation } from '@tanstack/react-query';
import { CheckCheck, Download, SearchX, UserRound } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { FeedChip } from '@/components/catalogs/feed-chip';
import { RouteButton } from '@/components/findings/route-button';
import { SuggestionNotice } from '@/components/findings/suggestion-notice';
import { useStatusCounts } from '@/components/findings/use-status-counts';
import { api } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar } from '@/components/shared/page';
import { Button } from '@/components/shared/ui/button';
import { Key } from '@/components/shared/ui/chip';
import { downloadCsv } from '@/components/shared/ui/download';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import { TimeAgo } from '@/components/shared/ui/time';
import { count } from '@/engine/base/prose';
import { NO_VALUE } from '@/engine/findings/inbox';
import { AcceptBacklog } from './accept-backlog';
import { InboxFilters } from './inbox-filters';
import { InboxList } from './inbox-list';
import { useInboxFindings, useInboxState } from './use-inbox';
import { WhoseFilter } from './whose-filter';

export function InboxPage(): ReactNode {
  const { state, filter } = useInboxState();
  const { items, query } = useInboxFindings();
  const download = useMutation({
    mutationFn: async () =>
      downloadCsv(
        'lineament-findings.csv',
        await api.findings.csv.query({ ...filter, groupBy: state.group }),
      ),
  });
  const actions = (
    <>
      {state.assignee === NO_VALUE && <RouteButton />}
      <AcceptBacklog />
      <Button disabled={download.isPending} onClick={() => download.mutate()}>
        <Download /> Export CSV
      </Button>
    </>
  );
  return (
    <>
      <PageBar title="Inbox" actions={actions}>
        <WhoseFilter />
      </PageBar>
      <InboxFilters />
      {state.status.includes('dismissed') && <SuggestionNotice className="border-b px-5 py-2" />}
      <div className="flex flex-1 flex-col md:min-h-0">
        <Loaded query={query}>
          {({ pages: [first] }) =>
            first && items.length > 0 ? (
              <InboxList
                items={items}
                total={first.total}
                groups={first.groups}
                onLoadMore={query.hasNextPage ? () => query.fetchNextPage() : undefined}
              />
            ) : (
              <EmptyInbox />
            )
          }
        </Loaded>
      </div>
      <InboxFooter />
    </>
  );
}

function EmptyInbox(): ReactNode {
  const { state, update, isNarrowed, clear } = useInboxState();
  const backlog = useStatusCounts(useCatalog().catalogId)?.backlog ?? 0;
  if (isNarrowed || state.assignee || !state.status.includes('open')) {
    return (
      <EmptyState
        icon={SearchX}
        title="No finding matches these filters"
        action={isNarrowed && <Button onClick={clear}>Clear the filters</Button>}
      />
    );
  }
  if (state.mine) {
    return (
      <EmptyState
        icon={UserRound}
        title="None of your findings needs attention"
        action={<Button onClick={() => update({ mine: false })}>Show all findings</Button>}
      >
        Findings that are assigned to you appear here. In the list, press <Key>I</Key> to assign one to
        yourself.
      </EmptyState>
    );
  }
  const showBacklog = <Button onClick={() => update({ status: ['backlog'] })}>Show the backlog</Button>;
  return (
    <EmptyState
      icon={CheckCheck}
      title={backlog > 0 ? 'Nothing new' : 'Nothing needs attention'}
      action={backlog > 0 && showBacklog}
    >
      {backlog > 0
        ? `The accepted backlog holds ${count(backlog, 'finding')}.`
        : 'There are no open findings in the assets that the last scan could check.'}
    </EmptyState>
  );
}

/** Keeps the scan's age and its blind spots in view, so that a short list is never taken for a clean catalog. */
function InboxFooter(): ReactNode {
  const { catalog, routes } = useCatalog();
  const gaps = catalog.goodScan?.gaps ?? 0;
  return (
    <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-4 border-t px-5 py-1 text-muted text-xs">
      <FeedChip catalog={catalog} />
      <p>Scanned {catalog.goodScan && <TimeAgo at={catalog.goodScan.at} />}</p>
      {catalog.latestScan?.status === 'failed' && (
        <Link href={routes.overview} className="text-critical underline">
          A later scan failed
        </Link>
      )}
      {gaps > 0 && (
        <Link href={routes.overview} className="underline">
          {count(gaps, 'thing was', 'things were')} not checked
        </Link>
      )}
      <p className="ml-auto max-md:hidden">
        <Key>J</Key> <Key>K</Key> move · <Key>X</Key> select · <Key>D</Key> dismiss · <Key>?</Key> all keys
      </p>
    </div>
  );
}
