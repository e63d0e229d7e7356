'use client';

import { keepPreviousData, useInfiniteQuery, useMutation } from '@tanstack/react-query';
import { Download, SearchX, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useTRPC } from '@/components/shared/api/trpc';
import { PageBar, PageBody } from '@/components/shared/page';
import { Button } from '@/components/shared/ui/button';
import { downloadCsv } from '@/components/shared/ui/download';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import { formatNumber } from '@/engine/base/prose';
import type { RegisterPage } from '@/engine/reports/views/register-view';
import { RegisterFilters } from './register-filters';
import { describeUnread, RegisterSummary } from './register-summary';
import { RegisterTable } from './register-table';
import { useRegisterFilter } from './use-register-filter';

export function PersonalDataPage(): ReactNode {
  const { filter } = useRegisterFilter();
  const query = useInfiniteQuery(
    useTRPC().graph.personalData.infiniteQueryOptions(filter, {
      getNextPageParam: (page) => page.nextCursor,
      placeholderData: keepPreviousData,
    }),
  );
  const download = useMutation({
    mutationFn: async () =>
      downloadCsv('lineament-personal-data.csv', await api.graph.personalDataCsv.query(filter)),
  });
  const exportButton = (
    <Button
      disabled={download.isPending || !query.data?.pages[0]?.matching.columns}
      onClick={() => download.mutate()}
    >
      <Download /> Export CSV
    </Button>
  );

  return (
    <>
      <PageBar title="Personal data" actions={exportButton} />
      <PageBody>
        <Loaded query={query}>
          {({ pages }) => <Register pages={pages} onMore={() => query.fetchNextPage()} />}
        </Loaded>
      </PageBody>
    </>
  );
}

function Register({ pages, onMore }: { pages: RegisterPage[]; onMore(): void }): ReactNode {
  const [first] = pages;
  if (!first || first.whole.columns === 0) {
    return (
      <EmptyState icon={ShieldCheck} title="No personal data was found">
        No column's label, name, type or description suggests any. No rows were read.{' '}
        {describeUnread(first?.unread ?? 0)}
      </EmptyState>
    );
  }
  const rows = pages.flatMap((page) => page.rows);
  const rest = first.matching.columns - rows.length;
  return (
    <div className="mx-auto max-w-7xl space-y-4 p-6">
      <RegisterSummary page={first} />
      <RegisterFilters page={first} />
      <div className="overflow-hidden rounded-lg border">
        {rows.length > 0 ? (
          <RegisterTable rows={rows} />
        ) : (
          <EmptyState icon={SearchX} title="No column matches">
            Widen the search, or clear the filters.
          </EmptyState>
        )}
      </div>
      {rest > 0 && (
        <div className="text-center">
          <Button onClick={onMore}>Show more ({formatNumber(rest)} left)</Button>
        </div>
      )}
    </div>
  );
}
