'use client';

import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { BrainCircuit, GitCompareArrows, SearchX } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { Button } from '@/components/shared/ui/button';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import { SearchBox } from '@/components/shared/ui/url-input';
import { count, formatNumber } from '@/engine/base/prose';
import type { ModelPage } from '@/server/models/list-models';
import { Declarations } from './declarations';
import { PairDialog } from './declare-dialogs';
import { ModelCard } from './model-card';

const PARAMETERS = { q: parseAsString.withDefault(''), open: parseAsString };

export function ModelsPage(): ReactNode {
  const { catalogId } = useCatalog();
  const [{ q }] = useQueryStates(PARAMETERS);
  const [isPairing, setIsPairing] = useState(false);
  const query = useInfiniteQuery(
    useTRPC().models.list.infiniteQueryOptions(
      { catalogId, search: q },
      { getNextPageParam: (page) => page.nextCursor, placeholderData: keepPreviousData },
    ),
  );
  const pairButton = (
    <Button
      needs="approve"
      disabled={(query.data?.pages[0]?.totals.features ?? 0) < 2}
      onClick={() => setIsPairing(true)}
    >
      <GitCompareArrows /> Declare a pair
    </Button>
  );

  return (
    <>
      <PageBar title="Models" actions={pairButton} />
      <PageBody>
        <Loaded query={query}>
          {({ pages }) => (
            <div className="mx-auto max-w-6xl space-y-4 p-6">
              <Models pages={pages} onMore={() => query.fetchNextPage()} />
              <Declarations />
            </div>
          )}
        </Loaded>
      </PageBody>
      {isPairing && <PairDialog onClose={() => setIsPairing(false)} />}
    </>
  );
}

function Models({ pages, onMore }: { pages: ModelPage[]; onMore(): void }): ReactNode {
  const [{ q, open }, update] = useQueryStates(PARAMETERS);
  const [first] = pages;
  if (!first || first.totals.models === 0) {
    const features = first?.totals.features ?? 0;
    return (
      <EmptyState icon={BrainCircuit} title="This catalog has no ML models">
        {features > 0 &&
          `It has ${count(features, 'feature')}, and any pairs among them are checked for skew. `}
        Models appear here once DataHub has ingested them, as from MLflow, SageMaker or Unity Catalog.
      </EmptyState>
    );
  }
  const items = pages.flatMap((page) => page.items);
  return (
    <>
      <div className="flex items-end justify-between gap-x-6 gap-y-3 max-md:flex-wrap">
        <Summary totals={first.totals} />
        <SearchBox
          label="Search models"
          className="w-56 shrink-0"
          value={q}
          onChange={(q) => update({ q })}
        />
      </div>
      {items.map((model) => (
        <ModelCard
          key={model.asset.urn}
          model={model}
          isOpen={open === model.asset.urn}
          onToggle={(isOpen) => update({ open: isOpen ? model.asset.urn : null })}
        />
      ))}
      {items.length === 0 && (
        <EmptyState icon={SearchX} title="No model matches">
          Search by the name of a model, or of its deployment.
        </EmptyState>
      )}
      {first.matching > items.length && (
        <div className="text-center">
          <Button onClick={onMore}>Show more ({formatNumber(first.matching - items.length)} left)</Button>
        </div>
      )}
    </>
  );
}

function Summary({
  totals: { models, deployed, faulty, unsure, features },
}: Pick<ModelPage, 'totals'>): ReactNode {
  const share = (amount: number): string =>
    models === 1 ? "This catalog's model" : `${formatNumber(amount)} of ${count(models, 'model')}`;
  const headline =
    faulty > 0
      ? `${share(faulty)} ${faulty === 1 ? 'needs' : 'need'} attention`
      : unsure > 0
        ? `${share(unsure)} could not be fully checked`
        : 'Every model was checked, and none needs attention';
  return (
    <div className="min-w-0 space-y-1">
      <h2 className="font-semibold text-xl tracking-tight">{headline}</h2>
      <p className="text-muted">
        {faulty > 0 && unsure > 0 && `${formatNumber(unsure)} more could not be fully checked. `}
        The catalog has {count(deployed, 'deployed model')} and {count(features, 'feature')}.
      </p>
    </div>
  );
}
