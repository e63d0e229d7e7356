'use client';

import { keepPreviousData, useInfiniteQuery, useMutation } from '@tanstack/react-query';
import { Download, ScrollText } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { api, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { Button } from '@/components/shared/ui/button';
import { downloadCsv, downloadFile } from '@/components/shared/ui/download';
import { EmptyState, Loaded, ShowMore } from '@/components/shared/ui/states';
import { SearchBox } from '@/components/shared/ui/url-input';
import { AuditRow } from './audit-row';

export function AuditPage(): ReactNode {
  const { catalogId } = useCatalog();
  const [search, setSearch] = useQueryState('search', { defaultValue: '' });
  const query = useInfiniteQuery(
    useTRPC().audit.list.infiniteQueryOptions(
      { catalogId, search },
      { getNextPageParam: (page) => page.nextCursor, placeholderData: keepPreviousData },
    ),
  );
  const download = useMutation({
    async mutationFn(format: 'csv' | 'json') {
      const text = await api.audit.export.query({ catalogId, search, format });
      if (format === 'csv') downloadCsv('lineament-audit.csv', text);
      else downloadFile('lineament-audit.json', text, 'application/json');
    },
  });
  const actions = (['csv', 'json'] as const).map((format) => (
    <Button key={format} disabled={download.isPending} onClick={() => download.mutate(format)}>
      <Download /> Export {search.trim() && 'matches as '}
      {format.toUpperCase()}
    </Button>
  ));

  return (
    <>
      <PageBar title="Audit trail" actions={actions}>
        <SearchBox
          label="Search the audit trail"
          placeholder="Search by person, asset, action or reason"
          className="w-80 max-w-full"
          value={search}
          onChange={setSearch}
        />
      </PageBar>
      <PageBody>
        <Loaded query={query}>
          {({ pages }) =>
            pages[0]?.lines.length ? (
              <ul aria-label="Audit trail">
                {pages
                  .flatMap(({ lines }) => lines)
                  .map((line) => (
                    <AuditRow key={line.id} line={line} />
                  ))}
              </ul>
            ) : (
              <EmptyState
                icon={ScrollText}
                title={search ? 'No entry matches' : 'Nothing has been decided yet'}
              >
                Every scan, import, approval, write, undo, dismissal and edit of the policy is recorded here,
                with who, when and why.
              </EmptyState>
            )
          }
        </Loaded>
        <ShowMore query={query} />
      </PageBody>
    </>
  );
}
