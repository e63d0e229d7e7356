import { unique } from '@/engine/base/collections';
import { linksInto, linksOutOf } from '@/engine/catalog/graph/find-link';
import { isConsumer } from '@/engine/catalog/graph/reach';
import { traceDownstream, traceUpstream } from '@/engine/catalog/graph/trace';
import { assetOf, isColumn, type Place, placeOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, DanglingEnd, Dependency } from '@/engine/catalog/types';
import { type GraphView, plainLink } from './graph-view';
import { ViewBuilder } from './view-builder';
import type { ViewContext } from './view-context';

export type Direction = 'upstream' | 'downstream';

export interface LineageRequest {
  focus: Place;
  /** Both when null. */
  direction: Direction | null;
  /** Cards whose other neighbours are shown too, in the order in which they were opened. */
  expand: readonly { asset: string; direction: Direction }[];
  showUnconfirmed: boolean;
}

export interface LineageView extends GraphView {
  focus: Place;
  /** Counts of other assets. It picks the rows of `indirect` ones. `unconfirmed` ones may lie on the path, but no column edge proves it. */
  totals: { upstream: number; downstream: number; consumers: number; indirect: number; unconfirmed: number };
}

/** Lights everything that a column or an asset comes from and flows into. Null if there is no such place. */
export function lineageView(context: ViewContext, request: LineageRequest): LineageView | null {
  const { catalog } = context;
  const focus = context.find(request.focus);
  if (!focus) return null;
  const builder = new ViewBuilder(context);
  builder.light(focus);

  const upstream = request.direction === 'downstream' ? [] : [...traceUpstream(catalog, [focus]).keys()];
  const downstream = request.direction === 'upstream' ? [] : [...traceDownstream(catalog, [focus]).keys()];
  for (const link of upstream.flatMap((vertex) => linksInto(catalog, vertex))) builder.connect(link, 'lit');
  for (const link of downstream.flatMap((vertex) => linksOutOf(catalog, vertex)))
    builder.connect(link, 'lit');

  const loose = looseEnds(catalog, upstream.filter(isColumn), downstream.filter(isColumn));
  const unconfirmed = unique(loose.flatMap(({ from, to }) => [from.asset, to.asset])).filter(
    (asset) => !builder.has(asset),
  );
  for (const { from, to, kind } of request.showUnconfirmed ? loose : []) {
    builder.show(from.asset);
    builder.show(to.asset);
    const [start, end] = [from, to].map(({ asset, column }) => ({ asset: asset.urn, column })) as [
      Place,
      Place,
    ];
    builder.add(plainLink(start, end, kind, 'unconfirmed'));
  }
  for (const { asset: urn, direction } of request.expand) {
    const asset = catalog.byUrn.get(urn);
    if (asset && builder.has(asset)) builder.expand(asset, direction);
  }

  const others = (vertices: typeof upstream): Asset[] =>
    unique(vertices.map(assetOf)).filter((asset) => asset !== assetOf(focus));
  return {
    ...builder.build([assetOf(focus)]),
    focus: placeOf(focus),
    totals: {
      upstream: others(upstream).length,
      downstream: others(downstream).length,
      consumers: others(downstream).filter(isConsumer).length,
      indirect: unique(
        downstream
          .filter(isColumn)
          .flatMap(catalog.edgesOutOf)
          .filter(({ kind }) => kind === 'indirect')
          .map(({ to }) => to),
      ).length,
      unconfirmed: unconfirmed.length,
    },
  };
}

interface LooseEnd {
  from: Pick<DanglingEnd, 'asset' | 'column'>;
  to: Pick<DanglingEnd, 'asset' | 'column'>;
  kind: 'table' | 'dangling';
}

/** Where a column's trail goes cold: a dangling edge, or a neighbour with only table-level lineage. */
function looseEnds(catalog: Catalog, upstream: Column[], downstream: Column[]): LooseEnd[] {
  const keyOf = (asset: Asset, column: string | null): string => `${asset.id} ${column}`;
  const [above, below] = [upstream, downstream].map(
    (columns) => new Set(columns.map(({ asset, name }) => keyOf(asset, name))),
  );
  const dangling = catalog.dangling.filter(
    ({ from, to }) => below?.has(keyOf(from.asset, from.column)) || above?.has(keyOf(to.asset, to.column)),
  );

  const origins = upstream.filter((column) => catalog.edgesInto(column).length === 0);
  const blind = [
    ...unique(origins.map(({ asset }) => asset)).flatMap((asset) => untracedSources(catalog, asset)),
    ...unique(downstream.map(({ asset }) => asset)).flatMap((asset) => untracedReaders(catalog, asset)),
  ];
  return [
    ...dangling.map(({ from, to }): LooseEnd => ({ from, to, kind: 'dangling' })),
    ...blind.map(
      ({ from, to }): LooseEnd => ({
        from: { asset: from, column: null },
        to: { asset: to, column: null },
        kind: 'table',
      }),
    ),
  ];
}

function untracedReaders(catalog: Catalog, asset: Asset): Dependency[] {
  const edges = asset.columns.flatMap((column) => catalog.edgesOutOf(column));
  const traced = new Set(edges.flatMap(({ to, via }) => [assetOf(to), via]));
  // SQL that was read whole proves that a reader uses no other column, and SQL that was not proves nothing.
  const isBlind = (reader: Asset): boolean => catalog.unparsed.some((spot) => spot.asset === reader);
  return catalog
    .readersOf(asset)
    .filter((to) => !traced.has(to) && (isBlind(to) || !catalog.sqlFacts.has(to)))
    .map((to) => ({ from: asset, to }));
}

function untracedSources(catalog: Catalog, asset: Asset): Dependency[] {
  const edges = asset.columns.flatMap((column) => catalog.edgesInto(column));
  const traced = new Set(edges.flatMap(({ from, via }) => [from.asset, via]));
  return catalog.sourcesOf(asset).flatMap((from) => (traced.has(from) ? [] : { from, to: asset }));
}
