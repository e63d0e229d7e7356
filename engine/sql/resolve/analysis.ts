import { memoize, NONE } from '@/engine/util/collections';
import { type Dialect, keyOf } from '../dialects';
import type { Name, Span } from '../syntax';
import { type SqlTable, sourcesOf, type TableColumn, type Term } from '../term';
import type { Mystery, OutputColumn, Relation } from './relation';

/** Where a column is used without becoming an output. */
export type Clause = 'JOIN' | 'WHERE' | 'GROUP BY' | 'HAVING' | 'QUALIFY' | 'ORDER BY' | 'PIVOT';

export interface IndirectUse {
  clause: Clause;
  term: Term;
}

export interface Reference {
  column: TableColumn;
  /** Where the SQL names it. Undefined when it is needed by position, as under a star in a UNION. */
  span: Span | undefined;
}

export interface SqlEnvironment {
  dialect: Dialect;
  /** Undefined when the name matches several tables, or cannot be placed. */
  findTable(name: readonly string[]): SqlTable | undefined;
}

/** Collects what a statement does with each table, while its queries are resolved. */
export class Analysis {
  readonly tables = new Set<SqlTable>();
  /** The first clause in which each column picks, groups or orders rows. */
  readonly indirect = new Map<TableColumn, IndirectUse>();
  /** The statement fails if one of these columns is dropped. */
  readonly references: Reference[] = [];
  readonly joins: [TableColumn, TableColumn][] = [];
  readonly groupings: Term[][] = [];
  readonly blindSpots = new Set<string>();
  /** Set inside a CTE that nothing reads: its names must exist, but it picks no rows. */
  isMuted = false;

  constructor(
    readonly environment: SqlEnvironment,
    /** The temporary tables that earlier statements of the script made. */
    readonly temporaries: ReadonlyMap<string, Relation>,
  ) {}

  keyOf(name: Name): string {
    return keyOf(name, this.environment.dialect);
  }

  /** The name of the column that an identifier would create. */
  spell(name: Name): string {
    return this.environment.dialect.folding === 'lower' ? this.keyOf(name) : name.text;
  }

  use(clause: Clause, term: Term): void {
    if (this.isMuted) return;
    for (const column of sourcesOf(term).keys()) {
      const known = this.indirect.get(column);
      if (!known || (known.clause === 'ORDER BY' && clause !== 'ORDER BY'))
        this.indirect.set(column, { clause, term });
    }
  }

  noteStarOver(mysteries: readonly Mystery[]): void {
    for (const { what } of mysteries)
      this.blindSpots.add(`A star selects from ${what}, whose columns are unknown.`);
  }

  need({ starred }: OutputColumn, span?: Span): void {
    for (const column of starred) this.references.push({ column, span });
  }

  /** Records `a = b` between the columns of two tables. */
  noteEquality(a: Term, b: Term): void {
    const copiesIn = (term: Term): TableColumn[] =>
      [...sourcesOf(term)].flatMap(([column, passage]) => (passage === 'transform' ? [] : column));
    if (this.isMuted) return;
    for (const left of copiesIn(a))
      for (const right of copiesIn(b)) if (left !== right) this.joins.push([left, right]);
  }

  relationOf(table: SqlTable): Relation {
    this.tables.add(table);
    return this.relations(table);
  }

  /** One object for each column, whether or not the table's schema has it. */
  columnOf(table: SqlTable, name: string): OutputColumn {
    return this.columns(table)(name);
  }

  private readonly columns = memoize((table: SqlTable) =>
    memoize((name: string): OutputColumn => {
      const term: TableColumn = { kind: 'column', table, name };
      return { name, key: this.keyOf({ text: name, isQuoted: true }), term, starred: [term], filters: NONE };
    }),
  );

  private readonly relations = memoize((table: SqlTable): Relation => {
    if (table.columns === null) {
      const spellings = new Map<string, string>();
      const columnNamed = (name: string, key: string): OutputColumn => {
        if (!spellings.has(key)) spellings.set(key, name);
        return this.columnOf(table, spellings.get(key) ?? name);
      };
      return { columns: NONE, filters: NONE, mysteries: [{ what: table.name, table, columnNamed }] };
    }
    // A catalog lists the fields of a struct beside it, but a star yields only the struct.
    const names = new Set(table.columns);
    const topLevel = table.columns.filter(
      (name) => !name.includes('.') || !names.has(name.slice(0, name.indexOf('.'))),
    );
    return { columns: topLevel.map((name) => this.columnOf(table, name)), mysteries: NONE, filters: NONE };
  });
}
