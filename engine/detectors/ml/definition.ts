import {
  groupBy,
  isPresent,
  memoize,
  memoizeWeakly,
  NONE,
  unique,
  uniqueBy,
} from '@/engine/base/collections';
import { isAssumedCopy } from '@/engine/catalog/graph/is-copy';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';
import { createCanonicalizer } from '@/engine/sql/canonical';
import { columnsIn, partsIn, type TableColumn, type Term, unionOf } from '@/engine/sql/term';
import { type Rows, rowsOf, UNFILTERED } from './rows';
import { columnOfLeaf, leafOf, statedTerm } from './stated-term';

/** How one column is made from the columns just before it. */
export interface Definition extends Rows {
  /** `copied` and `stated` come from the catalog's edges, which say nothing of filters. */
  basis: 'sql' | 'copied' | 'stated';
  term: Term;
  /** The statement that it was read from. */
  sql?: string;
  /** Steps such as DISTINCT, which change its table's rows and are not conditions. */
  reshapes: readonly string[];
  columnOf(column: TableColumn): Column | undefined;
}

/** A `root` is where a value starts. An `unknown` column is made from others, and nothing says how. */
export type Origin = Definition | 'root' | 'unknown';

const RESHAPES = /^(distinct|limit|except|intersect|semi join)/;
const NO_ROWS = { ...UNFILTERED, reshapes: NONE, columnOf: columnOfLeaf };
const canonical = createCanonicalizer();

export const originsIn = memoizeWeakly((catalog: Catalog): ((column: Column) => Origin) => {
  const partlyRead = new Set(catalog.unparsed.map(({ asset }) => asset));
  const writesOf = memoize((asset: Asset) =>
    groupBy(
      (catalog.sqlFacts.get(asset) ?? []).flatMap((facts) =>
        facts.outputs.map((output) => ({ facts, output })),
      ),
      ({ output }) => output.column,
    ),
  );

  return memoize((column: Column): Origin => {
    const writes = catalog.sqlFacts.has(column.asset) ? writesOf(column.asset).get(column) : undefined;
    if (writes && !partlyRead.has(column.asset)) {
      const [only, rival] = uniqueBy(writes, ({ output }) =>
        writes.length === 1 ? '' : [canonical(output.term), ...output.filters()].join(),
      );
      return (only && !rival && fromSql(only.facts, only.output)) || 'unknown';
    }
    const edges = catalog.edgesInto(column);
    if (edges.length > 0) return (!writes && fromEdges(catalog, edges)) || 'unknown';
    return partlyRead.has(column.asset) || catalog.sourcesOf(column.asset).length > 0 ? 'unknown' : 'root';
  });
});

function fromSql(facts: SqlFacts, output: SqlFacts['outputs'][number]): Definition | null {
  const { term } = output;
  const rows = rowsOf(facts, output);
  const isUnreadable = (part: Term): boolean =>
    part.kind === 'column' ? !facts.columnOf(part) : part.kind === 'literal' && part.text === '?';
  if ([term, ...rows.passed].some((whole) => [...partsIn(whole)].some(isUnreadable))) return null;
  return {
    basis: 'sql',
    sql: facts.text,
    term,
    ...rows,
    reshapes: reshapesOf(facts),
    columnOf: facts.columnOf,
  };
}

function reshapesOf({ rowSteps }: SqlFacts): string[] {
  return unique(
    rowSteps.flatMap((step) => (step.kind === 'call' && RESHAPES.test(step.name) ? step.name : [])),
  );
}

function fromEdges(catalog: Catalog, edges: readonly Edge[]): Definition | null {
  if (edges.every((edge) => edge.kind === 'copy' || isAssumedCopy(catalog, edge)))
    return { basis: 'copied', term: unionOf(edges.map(({ from }) => leafOf(from))), ...NO_ROWS };
  const term = statedTerm(edges);
  return term && { basis: 'stated', term, ...NO_ROWS };
}

/** The columns in some of a definition's terms. */
export function readBy({ columnOf }: Pick<Definition, 'columnOf'>, terms: readonly Term[]): Column[] {
  return unique(terms.flatMap(columnsIn).map(columnOf).filter(isPresent));
}
