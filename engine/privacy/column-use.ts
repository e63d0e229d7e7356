import { memoizeWeakly } from '@/engine/base/collections';
import { liveReadersOf } from '@/engine/catalog/graph/nearest-consumers';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { queriesOfColumn } from '@/engine/catalog/usage';
import type { ColumnUse } from './data-classes';

/**
 * Whether anything reads a column. No usage proves nothing: it is `unread` only where the month's queries name
 * other columns of its table, and every reader of the table says which columns it takes.
 */
export function useOf(catalog: Catalog, column: Column): ColumnUse {
  const queries = queriesOfColumn(column);
  if (queries) return 'queried';
  if (catalog.edgesOutOf(column).some(({ to }) => assetOf(to).presence !== 'removed')) return 'downstream';
  // Queries are counted for a struct, and not for its fields.
  const isNested = column.name.includes('.') || column.type === 'nested';
  return queries === 0 && !isNested && tracerOf(catalog)(column.asset) ? 'unread' : 'unknown';
}

const tracerOf = memoizeWeakly((catalog: Catalog) => {
  const unparsed = new Set(catalog.unparsed.map(({ asset }) => asset));
  return memoizeWeakly((table: Asset): boolean => {
    const edges = table.columns.flatMap((column) => catalog.edgesOutOf(column));
    const traced = new Set(edges.flatMap(({ to, via }) => [assetOf(to), via]));
    return liveReadersOf(catalog, table).every((reader) => traced.has(reader) && !unparsed.has(reader));
  });
});
