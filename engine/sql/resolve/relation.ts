import { gather, memoize, memoizeWeakly, NONE } from '@/engine/base/collections';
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
  return { name, key, term, starred: NONE, trailedBy: undefined, filters };
}

// Columns are copied by the hundred thousand, and a spread is several times slower than naming the fields.

export function withFilters(
  { name, key, term, starred, trailedBy }: OutputColumn,
  filters: readonly Term[],
): OutputColumn {
  return { name, key, term, starred, trailedBy, filters };
}

/** Returns a function that adds these filters after, or with `first` before, a column's own. Many share theirs. */
export function createFilterer(
  added: readonly Term[],
  order?: 'first',
): (column: OutputColumn) => OutputColumn {
  const merge = memoize((own: readonly Term[]) =>
    order ? mergeFilters(added, own) : mergeFilters(own, added),
  );
  return (column) => withFilters(column, merge(column.filters));
}

export function mergeFilters(...lists: (readonly Term[])[]): readonly Term[] {
  let only: readonly Term[] = NONE;
  for (const list of lists) {
    if (list.length === 0 || list === only) continue;
    if (only.length > 0) return gather(lists, (each) => each);
    only = list;
  }
  return only;
}

/** The first column with each key. What few lookups need is built when one does. */
class ColumnIndex {
  readonly exact = new Map<string, OutputColumn>();
  readonly repeated = new Set<string>();
  private byLowerCase: Map<string, OutputColumn> | undefined;
  private tables: SqlTable[] | undefined;

  constructor(private readonly columns: readonly OutputColumn[]) {
    for (const column of columns) {
      if (column.key === null) continue;
      if (this.exact.has(column.key)) this.repeated.add(column.key);
      else this.exact.set(column.key, column);
    }
  }

  get loose(): Map<string, OutputColumn> {
    if (this.byLowerCase) return this.byLowerCase;
    this.byLowerCase = new Map();
    for (const column of this.columns.toReversed())
      if (column.key !== null) this.byLowerCase.set(column.key.toLowerCase(), column);
    return this.byLowerCase;
  }

  get starredTables(): SqlTable[] {
    if (this.tables) return this.tables;
    const tables = new Set<SqlTable>();
    for (const { starred, trailedBy } of this.columns) {
      if (trailedBy) tables.add(trailedBy);
      else for (const { table } of starred) tables.add(table);
    }
    this.tables = [...tables];
    return this.tables;
  }
}

const indexOf = memoizeWeakly((columns: readonly OutputColumn[]) => new ColumnIndex(columns));

/** Case is ignored as a last resort: catalogs often lower-case names that the warehouse keeps in upper case. */
export function findAnyCase(columns: readonly OutputColumn[], key: string): OutputColumn | undefined {
  const index = indexOf(columns);
  return index.exact.get(key) ?? index.loose.get(key.toLowerCase());
}

export function isRepeated(columns: readonly OutputColumn[], { key }: OutputColumn): boolean {
  return key !== null && indexOf(columns).repeated.has(key);
}

/** The tables whose new columns would appear among these, since only stars lie between. */
export const starredTablesOf = (columns: readonly OutputColumn[]): SqlTable[] =>
  indexOf(columns).starredTables;
