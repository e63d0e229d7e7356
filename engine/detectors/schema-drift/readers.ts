import { groupBy, isPresent, memoize, unique } from '@/engine/base/collections';
import { lookupOf } from '@/engine/catalog/column-lookup';
import { findLink } from '@/engine/catalog/graph/find-link';
import { liveReadersOf } from '@/engine/catalog/graph/nearest-consumers';
import { assetOf, type Place } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Vertex } from '@/engine/catalog/types';
import { type Drift, isGone } from './find-drifts';

export interface Reader {
  place: Vertex;
  /** `orphaned` read the column before, and has had no source since. */
  basis: 'names' | 'orphaned';
  /** From the drifted column, or from its table where the column is gone and its edge proves nothing. */
  path: Vertex[];
}

export interface ReaderFinder {
  readersOf(drift: Drift): Reader[];
  /** Whether lineage names a column that its table lacks. */
  isStillNamed(table: Asset, column: string): boolean;
  /** What reads a table with no lineage that says which of its columns. */
  untracedReadersOf(table: Asset): Asset[];
}

export function createReaderFinder(catalog: Catalog): ReaderFinder {
  const danglingFrom = groupBy(
    catalog.dangling.filter(({ from }) => from.isMissing),
    ({ from }) => from.asset,
  );
  const find = ({ asset: urn, column }: Place): Column | undefined => {
    const asset = catalog.byUrn.get(urn);
    return asset && column !== null ? lookupOf(asset).find(column) : undefined;
  };
  const isOrphan = (column: Column): boolean =>
    catalog.edgesInto(column).length === 0 &&
    !catalog.sqlFacts
      .get(column.asset)
      ?.some(({ outputs }) => outputs.some((output) => output.column === column));

  const untracedReadersOf = memoize((asset: Asset): Asset[] => {
    const traced = new Set<Asset | null>(
      (danglingFrom.get(asset) ?? []).flatMap(({ to }) => tablePath(asset, to.asset, catalog) ?? []),
    );
    for (const column of asset.columns)
      for (const { to, via } of catalog.edgesOutOf(column)) traced.add(assetOf(to)).add(via);
    return liveReadersOf(catalog, asset).filter(
      (reader) => !traced.has(reader) && !catalog.sqlFacts.has(reader),
    );
  });

  const readersOf = (drift: Drift): Reader[] => {
    const { asset, former } = drift;
    // An alias may still list a column that is gone, and then its edges do not dangle.
    const listed = lookupOf(asset).find(former.name);
    const linked = listed && (listed.isOnlyInAlias || !isGone(drift)) ? catalog.edgesOutOf(listed) : [];
    const dangling = (danglingFrom.get(asset) ?? [])
      .filter(({ from }) => from.column?.toLowerCase() === former.name.toLowerCase())
      .map(({ to }) => find({ asset: to.asset.urn, column: to.column }) ?? to.asset);
    const naming = new Set([...linked.map(({ to }) => to), ...dangling]);
    const orphans = former.readers.map(find).filter(isPresent).filter(isOrphan);

    return unique([...naming, ...orphans]).flatMap((place): Reader[] => {
      const isLinked = listed && findLink(catalog, listed, place);
      const path = isLinked ? [listed, place] : tablePath(asset, assetOf(place), catalog);
      return path && assetOf(place).presence === 'live'
        ? [{ place, basis: naming.has(place) ? 'names' : 'orphaned', path }]
        : [];
    });
  };
  const isStillNamed = (table: Asset, name: string): boolean => {
    const listed = lookupOf(table).find(name);
    if (listed) return listed.isOnlyInAlias && catalog.edgesOutOf(listed).length > 0;
    return (danglingFrom.get(table) ?? []).some(
      ({ from, to }) => from.column?.toLowerCase() === name.toLowerCase() && to.asset.presence === 'live',
    );
  };
  return { readersOf, isStillNamed, untracedReadersOf };
}

/** A table feeds its reader directly or through a job, or feeds itself. Null if it no longer does. */
export function tablePath(source: Asset, reader: Asset, catalog: Catalog): Asset[] | null {
  if (source === reader) return [source];
  if (findLink(catalog, source, reader)) return [source, reader];
  const job = catalog
    .sourcesOf(reader)
    .find((step) => step.kind === 'job' && findLink(catalog, source, step));
  return job ? [source, job, reader] : null;
}
