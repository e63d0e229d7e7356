import { useInfiniteQuery } from '@tanstack/react-query';
import { CheckCheck, Stamp } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBody } from '@/components/shared/page';
import { EmptyState, Loaded, ShowMore } from '@/components/shared/ui/states';
import { ApprovalRow } from './approval-row';

export function ApprovalActivity({ onlyFailed }: { onlyFailed: boolean }): ReactNode {
  const { catalogId } = useCatalog();
  const query = useInfiniteQuery(
    useTRPC().approvals.list.infiniteQueryOptions(
      { catalogId, onlyFailed },
      { getNextPageParam: (page) => page.nextCursor },
    ),
  );
  const empty = onlyFailed ? (
    <EmptyState icon={CheckCheck} title="No approved change has failed">
      If an approved change cannot be written to the catalog, it appears here with the reason until you retry
      or undo it.
    </EmptyState>
  ) : (
    <EmptyState icon={Stamp} title="Nothing has been approved yet">
      After you approve a proposal, you can follow its progress here, or undo it.
    </EmptyState>
  );
  return (
    <PageBody>
      <Loaded query={query}>
        {({ pages }) =>
          pages[0]?.approvals.length ? (
            <ul aria-label="Approvals">
              {pages
                .flatMap(({ approvals }) => approvals)
                .map((approval) => (
                  <li key={approval.id} className="border-b px-2">
                    <ApprovalRow approval={approval} linksFinding />
                  </li>
                ))}
            </ul>
          ) : (
            empty
          )
        }
      </Loaded>
      <ShowMore query={query} />
    </PageBody>
  );
}
