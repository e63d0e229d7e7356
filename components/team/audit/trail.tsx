import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { Download, ScrollText } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { PageBar, PageBody } from '@/components/shared/page';
import { buttonClass } from '@/components/shared/ui/button';
import { EmptyState, Loaded, ShowMore } from '@/components/shared/ui/states';
import { SearchBox } from '@/components/shared/ui/url-input';
import { AuditRow } from './audit-row';
import { LastHash } from './last-hash';

export function Trail({ catalogId, title }: { catalogId: string; title: string }): ReactNode {
  const [search, setSearch] = useQueryState('search', { defaultValue: '' });
  const query = useInfiniteQuery(
    useTRPC().audit.list.infiniteQueryOptions(
      { catalogId, search },
      { getNextPageParam: (page) => page.nextCursor, placeholderData: keepPreviousData },
    ),
  );
  const actions = ['csv', 'json'].map((format) => (
    <a
      key={format}
      download
      href={`/api/catalogs/${catalogId}/audit?${new URLSearchParams({ format, search })}`}
      className={buttonClass()}
    >
      <Download /> Export {search.trim() && 'matches as '}
      {format.toUpperCase()}
    </a>
  ));

  return (
    <>
      <PageBar title={title} actions={actions}>
        <SearchBox
          label="Search the audit trail"
          placeholder="Search by person, asset, action or reason"
          className="w-80 max-w-full"
          value={search}
          onChange={setSearch}
        />
      </PageBar>
      <LastHash catalogId={catalogId} />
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
