'use client';

import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { PlaceSearch } from '@/components/shared/place-search';
import { ReviewList } from './review-list';
import { WhatIf } from './what-if';
import { WHAT_IF_PARAMETERS } from './what-if-parameters';

export function ChangesPage(): ReactNode {
  const { catalogId } = useCatalog();
  const [{ asset, q }, update] = useQueryStates(WHAT_IF_PARAMETERS);
  if (asset !== null) return <WhatIf asset={asset} />;
  return (
    <>
      <PageBar title="Changes" />
      <PageBody>
        <div className="mx-auto max-w-3xl space-y-8 px-6 pt-12 pb-8">
          <div>
            <h2 className="mb-5 text-center font-semibold text-2xl tracking-tight">
              If this column changes, what breaks?
            </h2>
            <div className="rounded-xl border border-line-strong shadow-sm [&_[cmdk-list]]:max-h-64">
              <PlaceSearch
                catalogId={catalogId}
                text={q}
                setText={(text) => update({ q: text })}
                onChoose={(place) => update({ ...place, q: '' }, { history: 'push' })}
              />
            </div>
          </div>
          <ReviewList />
        </div>
      </PageBody>
    </>
  );
}
