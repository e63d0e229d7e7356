import { useQuery } from '@tanstack/react-query';
import { Waypoints } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useCallback, useMemo } from 'react';
import { GraphPanel } from '@/components/graph/graph-panel';
import type { Colouring } from '@/components/graph/marks';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Segmented } from '@/components/shared/ui/segmented';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import type { Place } from '@/engine/catalog/place';
import { indexByUrn } from '@/engine/catalog/place-name';
import { type GraphView, plainLink } from '@/engine/reports/views/graph-view';
import type { EstateMap as Estate, MappedAsset } from '@/server/core/graph/map-estate';
import { ESTATE_COLOURINGS } from './estate-colourings';
import { EstateTable, estateCsv } from './estate-table';

const COLOURS = Object.keys(ESTATE_COLOURINGS) as (keyof typeof ESTATE_COLOURINGS)[];

/** The whole catalog in groups, from which any table or column can be traced. */
export function EstateMap(): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(useTRPC().graph.estate.queryOptions({ catalogId }));
  return (
    <Loaded query={query}>
      {(estate) =>
        estate.assets.length > 0 ? (
          <ColouredMap estate={estate} />
        ) : (
          <EmptyState icon={Waypoints} title="There is nothing to map">
            The last scan found no asset in this catalog.
          </EmptyState>
        )
      }
    </Loaded>
  );
}

function ColouredMap({ estate }: { estate: Estate }): ReactNode {
  const { routes } = useCatalog();
  const router = useRouter();
  const [colour, setColour] = useQueryState('colour', parseAsStringLiteral(COLOURS).withDefault('findings'));
  const scheme = ESTATE_COLOURINGS[colour];
  const view = useMemo(() => graphOf(estate), [estate]);
  const colouring = useMemo((): Colouring => {
    const byUrn = indexByUrn(estate.assets);
    return { marks: scheme.marks, markOf: ({ urn }) => scheme.markOf(byUrn.get(urn) as MappedAsset) };
  }, [estate, scheme]);
  const hrefOf = useCallback((asset: string) => routes.lineage({ asset, column: null }), [routes]);
  const trace = useCallback((place: Place) => router.push(routes.lineage(place)), [router, routes]);

  return (
    <>
      <div className="shrink-0 px-5 pt-3">
        <h2 className="font-semibold text-lg tracking-tight">{scheme.describe(estate.assets)}</h2>
        <p className="text-muted">Open a group to see its tables. Choose a table or a column to trace it.</p>
      </div>
      <GraphPanel
        {...{ view, colouring, hrefOf }}
        fileName="estate"
        onChoosePlace={trace}
        twin={{
          table: <EstateTable assets={estate.assets} scheme={scheme} />,
          toCsv: () => estateCsv(estate.assets),
        }}
        toolbar={
          <Segmented
            label="Colour by"
            options={COLOURS.map((value) => ({ value, label: ESTATE_COLOURINGS[value].label }))}
            value={colour}
            onChange={setColour}
          />
        }
      />
    </>
  );
}

/** Where a group has too many tables to draw, those with the most lineage come first, whatever the colours show. */
function graphOf({ assets, dependencies }: Estate): GraphView {
  const degrees = assets.map(() => 0);
  for (const index of dependencies.flat()) degrees[index] = (degrees[index] ?? 0) + 1;
  const wholeAt = (index: number): Place => ({ asset: assets[index]?.urn ?? '', column: null });
  return {
    anchors: [],
    cards: [...assets.entries()]
      .sort(([a], [b]) => (degrees[b] ?? 0) - (degrees[a] ?? 0))
      .map(([, asset]) => ({ ...asset, lit: true, rows: [], moreUpstream: 0, moreDownstream: 0 })),
    links: dependencies.map(([from, to]) => plainLink(wholeAt(from), wholeAt(to), 'table', 'lit')),
  };
}
