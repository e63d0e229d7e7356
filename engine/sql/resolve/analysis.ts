import { memoize, NONE, unique } from '@/engine/util/collections';
import { type Dialect, keyOf } from '../dialects';
import type { Name, Span } from '../syntax';
import { apply, type SqlTable, sourcesOf, type TableColumn, type Term } from '../term';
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

/**
 * A star over a table where the number of its columns matters. `distinct` compares whole rows.
 * `union` pairs columns by position, and `uneven-union` fails because its branches already differ in width.
 */
export interface StarUse {
  table: SqlTable;
  into: 'distinct' | 'union' | 'uneven-union';
}

/** A select that computes aggregates or windows. */
export interface Aggregation {
  /** The outputs that it computes so, and those that it only carries along. */
  values: Term[];
  carried: Term[];
  keys: Term[];
  filters: readonly Term[];
}

export interface SqlEnvironment {
  dialect: Dialect;
  /** Undefined when the name matches several tables, or cannot be placed. */
  findTable(name: readonly string[]): SqlTable | undefined;
}

/** A temporary table or a variable, as one statement of a script left it. */
export interface Temporary {
  path: readonly string[];
  relation: Relation;
  analysis: Analysis;
  isRead?: boolean;
}

/** Collects what a statement does with each table, while its queries are resolved. */
export class Analysis {
  readonly tables = new Set<SqlTable>();
  /** The first clause in which each column picks, groups or orders rows. */
  readonly indirect = new Map<TableColumn, IndirectUse>();
  /** The statement fails if one of these columns is dropped. */
  references: Reference[] = [];
  joins: [TableColumn, TableColumn][] = [];
  groupings: Term[][] = [];
  aggregations: Aggregation[] = [];
  /** Whatever decides which rows come out: joins, conditions, groupings, limits and set operations. */
  rowSteps: Term[] = [];
  starUses: StarUse[] = [];
  readonly blindSpots = new Set<string>();
  /** Set inside a CTE that nothing reads: its names must exist, but it picks no rows. */
  isMuted = false;
  private readonly absorbed = new Set<Analysis>();

  constructor(
    readonly environment: SqlEnvironment,
    private readonly temporaries: readonly Temporary[],
  ) {}

  get rules(): Dialect['names'] {
    return this.environment.dialect.names;
  }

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

  noteRowStep(name: string, parts: readonly Term[] = NONE): void {
    if (!this.isMuted) this.rowSteps.push(apply(name, parts));
  }

  noteStarInto(into: StarUse['into'], columns: readonly OutputColumn[]): void {
    const tables = unique(columns.flatMap(({ starred }) => starred.map(({ table }) => table)));
    if (!this.isMuted || into !== 'distinct') for (const table of tables) this.starUses.push({ table, into });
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

  /** What went into a temporary table counts towards each statement that reads it. */
  readTemporary(path: readonly string[]): Relation | undefined {
    const temporary = this.temporaries.findLast((candidate) => isSameTemporary(candidate.path, path));
    if (!temporary) return undefined;
    temporary.isRead = true;
    this.absorb(temporary.analysis);
    return temporary.relation;
  }

  private absorb(other: Analysis): void {
    if (this.absorbed.has(other)) return;
    this.absorbed.add(other);
    for (const table of other.tables) this.tables.add(table);
    for (const [column, use] of other.indirect)
      if (!this.indirect.has(column)) this.indirect.set(column, use);
    for (const reason of other.blindSpots) this.blindSpots.add(reason);
    // Two temporary tables may share a third, so its entries could otherwise double at each step.
    this.references = unique([...this.references, ...other.references]);
    this.joins = unique([...this.joins, ...other.joins]);
    this.groupings = unique([...this.groupings, ...other.groupings]);
    this.aggregations = unique([...this.aggregations, ...other.aggregations]);
    this.rowSteps = unique([...this.rowSteps, ...other.rowSteps]);
    this.starUses = unique([...this.starUses, ...other.starUses]);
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

/** A name may add or leave out a database, but `s.k` is not the temporary table `k`, unless `s` is the session's own. */
function isSameTemporary(made: readonly string[], read: readonly string[]): boolean {
  const [a, b] = [made, read].map((path) =>
    path
      .slice(-2)
      .join('.')
      .toLowerCase()
      .replace(/^(_session|pg_temp|temp)\./, ''),
  );
  return a === b;
}
