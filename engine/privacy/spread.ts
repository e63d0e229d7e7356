import { groupBy, memoize } from '@/engine/base/collections';
import { liveReadersOf } from '@/engine/catalog/graph/nearest-consumers';
import { isConsumer } from '@/engine/catalog/graph/reach';
import { pathsThrough, walk } from '@/engine/catalog/graph/walk';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Vertex } from '@/engine/catalog/types';
import type { Family } from '@/engine/policy/categories';
import type { Classifier } from './classify';
import type { Convergence } from './convergences';

export interface Spread {
  /** The columns of later tables in which they still meet. */
  copies: Column[];
  /** The charts, dashboards and models that are fed such columns, or a whole table that has them. */
  consumers: Asset[];
  paths: Vertex[][];
}

/** Finds where the columns that meet in one table go on to be together. */
export function createSpreader(
  catalog: Catalog,
  classifier: Classifier,
): (convergence: Convergence) => Spread {
  // The convergences along one chain all take the same steps.
  const familyOf = (column: Column): Family | undefined => classifier.traitOf(column)?.family;
  const heirsOf = memoize((column: Column) =>
    catalog
      .edgesOutOf(column)
      .map(({ to }) => to)
      .filter(isColumn)
      .filter((to) => to.asset.presence === 'live' && familyOf(to) === familyOf(column)),
  );
  const outletsOf = memoize((table: Asset) =>
    liveReadersOf(catalog, table).filter((reader) => isConsumer(reader) || reader.kind === 'feature'),
  );

  return ({ facts, holdsAmong }) => {
    const trail = walk(
      facts.map(({ column }) => column),
      heirsOf,
    );
    const startOf = new Map<Column, Column>();
    for (const [column, previous] of trail)
      startOf.set(column, (previous && startOf.get(previous)) ?? column);
    // Down a chain, table after table holds the same of them.
    let last = { starts: [] as Column[], meet: false };
    const stillMeet = (group: readonly Column[]): boolean => {
      if (group.length < 2) return false;
      const starts = group.map((column) => startOf.get(column) ?? column);
      if (starts.length !== last.starts.length || starts.some((start, at) => start !== last.starts[at]))
        last = { starts, meet: holdsAmong(starts) };
      return last.meet;
    };
    const tables = [...groupBy(trail.keys(), ({ asset }) => asset)].filter(([, own]) => stillMeet(own));
    const copies = tables.slice(1).flatMap(([, own]) => own);
    const paths: Vertex[][] = pathsThrough(trail, copies).filter(({ length }) => length > 1);

    const entries = new Map<Asset, Vertex[]>();
    for (const [table, own] of tables) {
      for (const reader of outletsOf(table)) {
        const named = catalog.edgesIntoAsset(reader).map(({ from }) => from);
        const shown = own.filter((column) => named.includes(column));
        if (!named.some(({ asset }) => asset === table)) entries.set(reader, [table]);
        else if (stillMeet(shown)) entries.set(reader, shown);
      }
    }
    const onward = walk(entries.keys(), (asset) => liveReadersOf(catalog, asset).filter(isConsumer));
    const consumers = [...onward.keys()].filter(isConsumer);
    for (const [reader, inputs] of entries) for (const input of inputs) paths.push([input, reader]);
    const beyond = pathsThrough(onward, consumers).filter(({ length }) => length > 1);
    return { copies, consumers, paths: [...paths, ...beyond] };
  };
}
