import { wordSet, wordsOf } from '@/engine/base/words';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog, Column, Vertex } from '@/engine/catalog/types';

const UPKEEP = wordSet('version date time at run by system type source');

/** A lookup's dates, versions and rates are about the list, and not about whoever has the code. */
export function describesItsRow({ type, name }: Column): boolean {
  return type !== 'date' && type !== 'number' && !wordsOf(name).some((word) => UPKEEP.has(word));
}

/**
 * The tables whose rows an asset's SQL picks by a key, each with its keys. One lookup may lead on to another,
 * as a diagnosis does to its chapter.
 */
export function lookupsBy(
  catalog: Catalog,
  asset: Asset,
  isKey: (column: Column) => boolean,
  isLookup: (table: Asset) => boolean,
): Map<Asset, Column[]> {
  const joins = (catalog.sqlFacts.get(asset) ?? [])
    .flatMap(({ joins }) => joins)
    .flatMap(([a, b]) => [
      { from: a, to: b.asset },
      { from: b, to: a.asset },
    ])
    .filter(({ to }) => isLookup(to));
  const keys = new Map<Asset, Column[]>();
  for (const { from: key, to: first } of joins.filter(({ from }) => isKey(from))) {
    const tables = walk([first], (table) =>
      joins.filter(({ from }) => from.asset === table).map(({ to }) => to),
    );
    for (const table of tables.keys()) keys.set(table, [...(keys.get(table) ?? []), key]);
  }
  return keys;
}

/** A key picks a lookup table's row and does not flow into it, so its edge ends at the whole table. */
export function splitAtLookups(path: Column[], keysOf: (column: Column) => readonly Column[]): Vertex[][] {
  if (path.every((column) => keysOf(column).length === 0)) return [path];
  const parts: Vertex[][] = [[]];
  for (const [at, column] of path.entries()) {
    if (keysOf(column).some((key) => key === path[at - 1])) {
      parts.at(-1)?.push(column.asset);
      parts.push([]);
    }
    parts.at(-1)?.push(column);
  }
  return parts;
}
