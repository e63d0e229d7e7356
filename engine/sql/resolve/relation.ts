import { gather, memoizeWeakly, NONE, unique } from '@/engine/base/collections';
import type { SqlTable, TableColumn, Term } from '../term';

export interface OutputColumn {
  /** Null for an expression with no alias. */
  name: string | null;
  /** The name as the dialect compares it. */
  key: string | null;
  term: Term;
  /** The table columns that it still stands for by their own name: it came through stars alone. */
  starred: readonly TableColumn[];
  /** The table whose new columns would follow it, where a list has renamed those of a star. */
  trailedBy?: SqlTable;
  /** The conditions that its rows have passed. */
  filters: readonly Term[];
}

/** A source of columns that cannot be listed: a table with no schema, a file, a dynamic pivot. */
export interface OpaqueSource {
  what: string;
  /** The real table, when a name could only be one of its columns. */
  table?: SqlTable;
  columnNamed(name: string, key: string): OutputColumn | undefined;
}

/** What a table, a CTE or a subquery offers to the query around it. */
export interface Relation {
  columns: readonly OutputColumn[];
  opaques: readonly OpaqueSource[];
  filters: readonly Term[];
  /** The clauses of its own select that decide its rows, other than conditions. */
  shape?: readonly Term[];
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
  return filled.length <= 1 ? (filled[0] ?? NONE) : gather(filled, (list) => list);
}

const indexOf = memoizeWeakly((columns: readonly OutputColumn[]) => {
  const index = {
    exact: new Map<string, OutputColumn>(),
    loose: new Map<string, OutputColumn>(),
    repeated: new Set<string>(),
  };
  for (const column of columns.toReversed()) {
    if (column.key === null) continue;
    if (index.exact.has(column.key)) index.repeated.add(column.key);
    index.exact.set(column.key, column);
    index.loose.set(column.key.toLowerCase(), column);
  }
  return index;
});

/** Case is ignored as a last resort: catalogs often lower-case names that the warehouse keeps in upper case. */
export function findAnyCase(columns: readonly OutputColumn[], key: string): OutputColumn | undefined {
  const { exact, loose } = indexOf(columns);
  return exact.get(key) ?? loose.get(key.toLowerCase());
}

export function isRepeated(columns: readonly OutputColumn[], { key }: OutputColumn): boolean {
  return key !== null && indexOf(columns).repeated.has(key);
}

/** The tables whose new columns would appear among these, since only stars lie between. */
export const starredTablesOf = memoizeWeakly((columns: readonly OutputColumn[]): SqlTable[] =>
  unique(columns.flatMap(({ starred, trailedBy }) => trailedBy ?? starred.map(({ table }) => table))),
);
