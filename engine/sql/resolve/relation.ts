import { NONE } from '@/engine/util/collections';
import type { SqlTable, TableColumn, Term } from '../term';

export interface OutputColumn {
  /** Null for an expression with no alias. */
  name: string | null;
  /** The name as the dialect compares it. */
  key: string | null;
  term: Term;
  /** The table columns that it still stands for by their own name: it came through stars alone. */
  starred: readonly TableColumn[];
  /** The conditions that its rows have passed. */
  filters: readonly Term[];
}

/** A source of columns that cannot be listed: a table with no schema, a file, a dynamic pivot. */
export interface Mystery {
  what: string;
  /** The real table, when a name could only be one of its columns. */
  table?: SqlTable;
  columnNamed(name: string, key: string): OutputColumn | undefined;
}

/** What a table, a CTE or a subquery offers to the query around it. */
export interface Relation {
  columns: readonly OutputColumn[];
  mysteries: readonly Mystery[];
  filters: readonly Term[];
}

export function computed(
  name: string | null,
  key: string | null,
  term: Term,
  filters: readonly Term[] = NONE,
): OutputColumn {
  return { name, key, term, starred: NONE, filters };
}

export function mergeFilters(...lists: (readonly Term[])[]): readonly Term[] {
  const filled = [...new Set(lists)].filter((list) => list.length > 0);
  return filled.length <= 1 ? (filled[0] ?? NONE) : [...new Set(filled.flat())];
}

const indexes = new WeakMap<
  readonly OutputColumn[],
  { exact: Map<string, OutputColumn>; loose: Map<string, OutputColumn> }
>();

/** A loose match ignores case: catalogs often lower-case names that the warehouse keeps in upper case. */
export function findColumn(
  columns: readonly OutputColumn[],
  key: string,
  match: 'exact' | 'loose',
): OutputColumn | undefined {
  let index = indexes.get(columns);
  if (!index) {
    index = { exact: new Map(), loose: new Map() };
    for (const column of columns.toReversed()) {
      if (column.key === null) continue;
      index.exact.set(column.key, column);
      index.loose.set(column.key.toLowerCase(), column);
    }
    indexes.set(columns, index);
  }
  return match === 'exact' ? index.exact.get(key) : index.loose.get(key.toLowerCase());
}

export function findAnyCase(columns: readonly OutputColumn[], key: string): OutputColumn | undefined {
  return findColumn(columns, key, 'exact') ?? findColumn(columns, key, 'loose');
}
