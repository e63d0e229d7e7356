import { IdMap, memoizeById } from '@/engine/catalog/by-id';
import { liveReadersOf } from '@/engine/catalog/graph/nearest-consumers';
import { isConsumer } from '@/engine/catalog/graph/reach';
import { pathsThrough, walk, walkInto } from '@/engine/catalog/graph/walk';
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
  const { assets, columns } = catalog;
  // The convergences along one chain all take the same steps.
  const familyOf = (column: Column): Family | undefined => classifier.traitOf(column)?.family;
  const heirsOf = memoizeById(columns, (column) =>
    catalog
      .edgesOutOf(column)
      .map(({ to }) => to)
      .filter(isColumn)
      .filter((to) => to.asset.presence === 'live' && familyOf(to) === familyOf(column)),
  );
  const outletsOf = memoizeById(assets, (table) =>
    liveReadersOf(catalog, table).filter((reader) => isConsumer(reader) || reader.kind === 'feature'),
  );
  const trail = new IdMap<Column, Column | null>(columns);
  const onTheWay = new IdMap<Column, Column | null>(columns);
  const startOf: Column[] = new Array(columns.length);
  const reachedIn = new IdMap<Asset, Column[]>(assets);

  return ({ facts, holdsAmong }) => {
    const starts = facts.map(({ column }) => column);
    reachedIn.clear();
    for (const column of walkInto(trail.clear(), starts, heirsOf).keys()) {
      const previous = trail.get(column);
      startOf[column.id] = previous ? (startOf[previous.id] as Column) : column;
      const own = reachedIn.get(column.asset);
      if (own) own.push(column);
      else reachedIn.set(column.asset, [column]);
    }
    // Down a chain, table after table holds the same of them.
    let last = { starts: [] as Column[], meet: false };
    const stillMeet = (group: readonly Column[]): boolean => {
      if (group.length < 2) return false;
      if (
        group.length !== last.starts.length ||
        group.some(({ id }, at) => startOf[id] !== last.starts[at])
      ) {
        const own = group.map(({ id }) => startOf[id] as Column);
        last = { starts: own, meet: holdsAmong(own) };
      }
      return last.meet;
    };

    const copies: Column[] = [];
    const entries = new Map<Asset, Vertex[]>();
    for (const table of reachedIn.keys()) {
      const own = reachedIn.get(table) as Column[];
      if (!stillMeet(own)) continue;
      if (table !== starts[0]?.asset) for (const column of own) copies.push(column);
      for (const reader of outletsOf(table)) {
        const named = catalog.edgesIntoAsset(reader).map(({ from }) => from);
        const shown = own.filter((column) => named.includes(column));
        if (!named.some(({ asset }) => asset === table)) entries.set(reader, [table]);
        else if (stillMeet(shown)) entries.set(reader, shown);
      }
    }
    const paths: Vertex[][] = pathsThrough(trail, copies, onTheWay.clear()).filter(
      ({ length }) => length > 1,
    );
    const onward = walk(entries.keys(), (asset) => liveReadersOf(catalog, asset).filter(isConsumer));
    const consumers = [...onward.keys()].filter(isConsumer);
    for (const [reader, inputs] of entries) for (const input of inputs) paths.push([input, reader]);
    const beyond = pathsThrough(onward, consumers).filter(({ length }) => length > 1);
    return { copies, consumers, paths: [...paths, ...beyond] };
  };
}
