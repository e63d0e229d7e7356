import { append, memoize, memoizeWeakly } from '@/engine/base/collections';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';
import type { Term } from '@/engine/sql/term';
import { readBy } from './definition';
import { conditionsWithin, rowsOf } from './rows';

/** One column bearing on another: its values go into it, or a `condition` on it picks the other's rows. */
export interface Flow {
  from: Column;
  to: Column;
  /** For a condition, the indirect edge to the table of `to`. */
  edge: Edge;
  condition: Term | null;
}

interface Pick {
  to: Column;
  condition: Term;
}

/** An indirect edge ends at a whole table, though a condition in one CTE may touch few of its columns. */
const picksIn = memoizeWeakly((catalog: Catalog) =>
  memoize((asset: Asset) => {
    const byPicker = new Map<Column, Pick[]>();
    const pickersOf = new Map<Column, Column[]>();
    for (const facts of catalog.sqlFacts.get(asset) ?? []) {
      for (const output of facts.outputs) {
        const { passed, keys } = rowsOf(facts, output);
        // Beside an entity's key, another key is usually only being carried along.
        const soleKey = keys?.length === 1 ? keys : [];
        for (const condition of [...passed, ...conditionsWithin(output.term), ...soleKey]) {
          for (const picker of readBy(facts, [condition])) {
            append(byPicker, picker, { to: output.column, condition });
            append(pickersOf, output.column, picker);
          }
        }
      }
    }
    return { byPicker, pickersOf };
  }),
);

export function flowsOutOf(catalog: Catalog, from: Column): Flow[] {
  const values: Flow[] = [];
  const picks: Flow[] = [];
  for (const edge of catalog.edgesOutOf(from)) {
    if (isColumn(edge.to)) values.push({ from, to: edge.to, edge, condition: null });
    else if (edge.kind === 'indirect')
      for (const pick of picksIn(catalog)(edge.to).byPicker.get(from) ?? [])
        picks.push({ from, edge, ...pick });
  }
  return values.concat(picks).filter(({ to }) => to.asset.presence !== 'removed');
}

/** The columns that flow straight into one. */
export function columnsBehind(catalog: Catalog, column: Column): Column[] {
  const values = catalog.edgesInto(column).map(({ from }) => from);
  return catalog.sqlFacts.has(column.asset)
    ? values.concat(picksIn(catalog)(column.asset).pickersOf.get(column) ?? [])
    : values;
}
