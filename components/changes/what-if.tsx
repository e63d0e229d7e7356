import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Bookmark, GitCompareArrows, Search } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { explainError, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody, PageTitle } from '@/components/shared/page';
import { SearchDialog } from '@/components/shared/place-search';
import { Button } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import { useSettled } from '@/components/shared/ui/use-settled';
import type { Place } from '@/engine/catalog/place';
import { ChangeForm } from './change-form';
import { ReviewBody } from './review-body';
import { WHAT_IF_PARAMETERS, whatIfOf } from './what-if-parameters';

const TYPING_MS = 250;

export function WhatIf({ asset }: { asset: string }): ReactNode {
  const { catalogId, routes } = useCatalog();
  const trpc = useTRPC();
  const router = useRouter();
  const [{ column, change: kind, to }, update] = useQueryStates(WHAT_IF_PARAMETERS);
  const [isSearching, setIsSearching] = useState(false);

  const whatIf = whatIfOf(kind, column, useSettled(to, TYPING_MS, `${kind} ${column}`));
  const request = { catalogId, asset, column: '', change: { kind: 'drop' } as const, ...whatIf };
  const query = useQuery(
    trpc.reviews.preview.queryOptions(request, {
      enabled: whatIf !== null,
      placeholderData: keepPreviousData,
    }),
  );
  const table = useQuery(trpc.graph.asset.queryOptions({ catalogId, urn: asset }));
  const save = useMutation(
    trpc.reviews.save.mutationOptions({ onSuccess: (id) => router.push(routes.review(id)) }),
  );
  const choose = (place: Place): unknown =>
    update({ ...place, change: kind === 'redefine' ? kind : 'drop', to: '' }, { history: 'push' });
  // What is saved is what the form holds, though the answer on show may not have caught up.
  const typed = kind === 'redefine' && to.trim() === '' ? null : whatIfOf(kind, column, to);
  const isHeld = Boolean(whatIf && query.data?.review.coverage.blindSpots.length);

  const actions = (
    <>
      <Button look="ghost" onClick={() => setIsSearching(true)}>
        <Search /> Another table
      </Button>
      <Button
        look="primary"
        needs="triage"
        title={
          isHeld
            ? 'The review stays on hold until a scan finds no blind spot, and is then marked as ready.'
            : undefined
        }
        disabled={!typed || !query.isSuccess || save.isPending || save.isSuccess}
        onClick={() => save.mutate({ ...request, ...typed })}
      >
        <Bookmark /> {isHeld ? 'Save and hold' : 'Save review'}
      </Button>
    </>
  );
  return (
    <>
      <PageBar actions={actions}>
        <Link href={routes.changes()} className="text-muted hover:underline">
          Changes
        </Link>
        <span className="text-muted">/</span>
        <PageTitle>What if</PageTitle>
      </PageBar>
      <Loaded query={table}>
        {(detail) => (
          <>
            <ChangeForm table={detail} />
            <PageBody>
              {!whatIf && (
                <EmptyState
                  icon={GitCompareArrows}
                  title={column === null && kind !== 'add' ? 'Choose a column' : 'Enter the new name or type'}
                >
                  The downstream assets that the change would affect will appear here.
                </EmptyState>
              )}
              {whatIf && query.error && (
                <div className="p-5">
                  <Notice tone="critical">{explainError(query.error)}</Notice>
                </div>
              )}
              {whatIf && !query.error && (
                <Loaded query={query}>{(view) => <ReviewBody view={view} onChoosePlace={choose} />}</Loaded>
              )}
            </PageBody>
          </>
        )}
      </Loaded>
      {isSearching && (
        <SearchDialog catalogId={catalogId} onChoose={choose} onClose={() => setIsSearching(false)} />
      )}
    </>
  );
}
