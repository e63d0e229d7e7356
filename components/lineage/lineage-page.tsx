'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { GitCompareArrows, Search } from 'lucide-react';
import Link from 'next/link';
import {
  createParser,
  parseAsBoolean,
  parseAsNativeArrayOf,
  parseAsString,
  parseAsStringLiteral,
  useQueryStates,
} from 'nuqs';
import { type ReactNode, useCallback, useState } from 'react';
import { GraphPanel } from '@/components/graph/graph-panel';
import { useTRPC } from '@/components/shared/api/trpc';
import { describeAsset } from '@/components/shared/asset-link';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar } from '@/components/shared/page';
import { SearchDialog } from '@/components/shared/place-search';
import { Button, buttonClass } from '@/components/shared/ui/button';
import { Key } from '@/components/shared/ui/chip';
import { Segmented } from '@/components/shared/ui/segmented';
import { Loaded } from '@/components/shared/ui/states';
import { useShortcut } from '@/components/shared/ui/use-shortcut';
import { count } from '@/engine/base/prose';
import type { Place } from '@/engine/catalog/place';
import type { Direction, LineageRequest, LineageView } from '@/engine/reports/views/lineage-view';
import { EstateMap } from './estate-map';
import { lineageSentence } from './lineage-sentence';

const DIRECTIONS = [
  { value: null, label: 'Both ways' },
  { value: 'upstream', label: 'Upstream' },
  { value: 'downstream', label: 'Downstream' },
] as const;

const parseAsExpansion = createParser<LineageRequest['expand'][number]>({
  parse(value) {
    const [, direction, asset] = /^(upstream|downstream):(.+)$/.exec(value) ?? [];
    return asset ? { asset, direction: direction as Direction } : null;
  },
  serialize: ({ direction, asset }) => `${direction}:${asset}`,
  eq: (a, b) => a.asset === b.asset && a.direction === b.direction,
});

const PARAMETERS = {
  asset: parseAsString,
  column: parseAsString,
  direction: parseAsStringLiteral(['upstream', 'downstream']),
  unconfirmed: parseAsBoolean.withDefault(false),
  expand: parseAsNativeArrayOf(parseAsExpansion),
};

export function LineagePage(): ReactNode {
  const { catalogId } = useCatalog();
  const [{ asset }] = useQueryStates(PARAMETERS);
  const [isSearching, setIsSearching] = useState(false);
  useShortcut('/', () => setIsSearching(true));
  return (
    <>
      <PageBar title="Lineage">
        <Button className="w-72 justify-start! font-normal text-muted" onClick={() => setIsSearching(true)}>
          <Search /> <span className="flex-1 text-left">Search for an asset or a column</span> <Key>/</Key>
        </Button>
      </PageBar>
      {asset === null ? <EstateMap /> : <Trace asset={asset} />}
      {isSearching && <SearchDialog catalogId={catalogId} onClose={() => setIsSearching(false)} />}
    </>
  );
}

function Trace({ asset }: { asset: string }): ReactNode {
  const { catalogId } = useCatalog();
  const [{ column, direction, unconfirmed, expand }, update] = useQueryStates(PARAMETERS, {
    history: 'push',
  });
  const request = { catalogId, focus: { asset, column }, direction, expand, showUnconfirmed: unconfirmed };
  const query = useQuery(
    useTRPC().graph.lineage.queryOptions(request, { placeholderData: keepPreviousData }),
  );
  const choosePlace = useCallback((place: Place) => update({ ...place, expand: [] }), [update]);
  const expandCard = useCallback(
    (urn: string, side: Direction) =>
      update((state) => ({ expand: [...state.expand, { asset: urn, direction: side }] })),
    [update],
  );

  return (
    <Loaded query={query}>
      {(view) => (
        <>
          <Heading view={view} direction={direction} />
          <GraphPanel
            view={view}
            focus={view.focus}
            fileName="lineage"
            onChoosePlace={choosePlace}
            onExpand={expandCard}
            toolbar={
              <>
                <Segmented
                  label="Direction"
                  options={DIRECTIONS}
                  value={direction}
                  onChange={(value) => update({ direction: value })}
                />
                {(view.totals.unconfirmed > 0 || unconfirmed) && (
                  <label
                    className="flex min-w-0 items-center gap-2 text-medium"
                    title="These assets may be downstream, but column lineage does not confirm it. They have only table-level lineage, or their lineage names a column that is not in their schema."
                  >
                    <input
                      type="checkbox"
                      checked={unconfirmed}
                      onChange={({ target }) => update({ unconfirmed: target.checked })}
                    />
                    <span className="truncate">
                      Show {count(view.totals.unconfirmed, 'unconfirmed asset')}
                    </span>
                  </label>
                )}
              </>
            }
          />
        </>
      )}
    </Loaded>
  );
}

function Heading({ view, direction }: { view: LineageView; direction: Direction | null }): ReactNode {
  const { routes } = useCatalog();
  const card = view.cards.find(({ urn }) => urn === view.focus.asset);
  return (
    <div className="shrink-0 px-5 pt-3">
      <div className="flex items-baseline gap-x-3 max-md:flex-wrap">
        <h2 className="wrap-anywhere md:truncate font-semibold text-lg tracking-tight">
          {[card?.name, view.focus.column].filter(Boolean).join('.')}
        </h2>
        <p className="truncate text-muted">{card && describeAsset(card)}</p>
        {card?.kind === 'dataset' && card.presence !== 'removed' && (
          <Link href={routes.changes(view.focus)} className={`${buttonClass()} ml-auto self-center`}>
            <GitCompareArrows /> What if it changes?
          </Link>
        )}
      </div>
      <p className="md:line-clamp-2">{lineageSentence(view, direction)}</p>
    </div>
  );
}
