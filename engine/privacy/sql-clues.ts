import { memoizeWeakly } from '@/engine/base/collections';
import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';

const partlyReadIn = memoizeWeakly(({ unparsed }: Catalog) => new Set(unparsed.map(({ asset }) => asset)));

/** The outputs that a table's SQL makes from no column at all. A table that reads nothing is a source, whatever fills it. */
export function constantsOf(catalog: Catalog, asset: Asset): ReadonlySet<Column> | undefined {
  const statements = catalog.sqlFacts.get(asset);
  if (!statements || catalog.sourcesOf(asset).length === 0) return undefined;
  const isUnfed = (column: Column): boolean => catalog.edgesInto(column).length === 0;
  // Reading a statement's outputs decodes its terms.
  if (!asset.columns.some(isUnfed)) return undefined;
  const constants = statements.flatMap(({ outputs }) => outputs.map(({ column }) => column)).filter(isUnfed);
  const isReadWhole = constants.length > 0 && !partlyReadIn(catalog).has(asset);
  return isReadWhole ? new Set(constants) : undefined;
}

/** The columns that a table's SQL joins to the tables that these edges come from. */
export function keysJoinedTo(catalog: Catalog, asset: Asset, edges: readonly Edge[]): Column[] {
  const isSource = (column: Column): boolean => edges.some(({ from }) => from.asset === column.asset);
  return (catalog.sqlFacts.get(asset) ?? [])
    .flatMap(({ joins }) => joins)
    .flatMap(([a, b]) => (isSource(a) === isSource(b) ? [] : isSource(a) ? b : a));
}
