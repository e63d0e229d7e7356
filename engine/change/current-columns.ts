import { append, memoize, memoizeWeakly } from '@/engine/base/collections';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { ownColumnsOf } from './diff-schema';
import { listedCopiesOf } from './impact/listed-hits';
import { listedSqlOf } from './impact/listed-sql';

/** The columns that an asset has once it is built. */
export function currentColumnsOf(catalog: Catalog, asset: Asset): Column[] {
  const gone = unselectedColumnsOf(catalog);
  return ownColumnsOf(asset).filter((column) => !gone.has(column));
}

export function hasColumn(catalog: Catalog, asset: Asset, name: string): boolean {
  return currentNamesOf(catalog)(asset).has(name.toLowerCase());
}

const currentNamesOf = memoizeWeakly((catalog: Catalog) =>
  memoize((asset: Asset) => new Set(currentColumnsOf(catalog, asset).map(({ name }) => name.toLowerCase()))),
);

/**
 * A catalog.json may be older than the SQL beside it, so a column that a dbt model no longer selects
 * is gone, and so is its copy under a star, or in a macro's list that was compiled against the older table.
 */
export const unselectedColumnsOf = memoizeWeakly((catalog: Catalog): ReadonlySet<Column> => {
  const heirs = new Map<Column, Column[]>();
  for (const asset of catalog.project.keys())
    for (const { column, starred } of catalog.sqlFacts.get(asset)?.flatMap(({ outputs }) => outputs) ?? [])
      for (const source of starred()) append(heirs, source, column);
  const unselected = catalog.columns.filter(({ isUnselected }) => isUnselected);
  const stale = catalog.dangling.flatMap(({ from, to }) => {
    const fate = from.isMissing && listedSqlOf(catalog, to.asset)?.fateOfStale(from.column ?? '');
    const isAlone = (column: Column): boolean =>
      column.name === to.column && catalog.edgesInto(column).length === 0;
    return fate === 'left-out' || fate === 'left-out-if-whole' ? to.asset.columns.filter(isAlone) : [];
  });
  const heirsOf = (column: Column): Column[] => [
    ...(heirs.get(column) ?? []),
    ...listedCopiesOf(catalog, column),
  ];
  return new Set(walk([...unselected, ...stale], heirsOf).keys());
});

export function isSameName(a: string | null | undefined, b: string): boolean {
  return a?.toLowerCase() === b.toLowerCase();
}
