import { NONE, unique } from '@/engine/base/collections';
import { type Dialect, keyOf } from '../dialects';
import type { Name, Span } from '../syntax';
import { apply, type SqlTable, sourcesOf, type TableColumn, type Term } from '../term';
import type { Ambiguity, BareName, Doubt, FieldRead, MissingName } from './name-facts';
import { type OpaqueSource, type OutputColumn, type Relation, starredTablesOf } from './relation';
import { TableRelations } from './table-relations';

/** Where a column is used without becoming an output. */
export type Clause =
  | 'JOIN'
  | 'WHERE'
  | 'GROUP BY'
  | 'HAVING'
  | 'QUALIFY'
  | 'ORDER BY'
  | 'LIMIT'
  | 'PIVOT'
  | 'FROM'
  | 'DISTINCT'
  | 'SELECT';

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
 * A star over a table where the number of its columns matters. `distinct` compares whole rows, and `value` makes one value of each.
 * `grouping` must list every column, and `row` is a subquery that stands for a value or a row of them.
 * `alias-list` names what follows it by position. `union` pairs columns by position, and `uneven-union` fails because its branches already differ in width.
 */
export interface StarUse {
  table: SqlTable;
  into: 'distinct' | 'value' | 'alias-list' | 'grouping' | 'row' | 'union' | 'uneven-union';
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
  findTable(name: readonly string[], namespace?: readonly string[]): SqlTable | undefined;
}

/** A temporary table, as one statement of a script left it. A variable is one of one column, called `@` and its name. */
export interface Temporary {
  path: readonly string[];
  relation: Relation;
  analysis: Analysis;
  isRead?: boolean;
}

const LISTS = [
  ...(['references', 'joins', 'groupings', 'aggregations', 'rowSteps', 'starUses'] as const),
  ...(['passiveUses', 'fieldReads', 'bareNames', 'ambiguities', 'missing', 'doubts'] as const),
];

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
  /** Why the statement cannot run, or mixes up its columns. Each is the rest of a sentence about it. */
  readonly flaws = new Set<string>();
  /** What decides the rows by its mere presence. It needs an edge of its own only if it is not an output too. */
  passiveUses: IndirectUse[] = [];
  fieldReads: FieldRead[] = [];
  bareNames: BareName[] = [];
  ambiguities: Ambiguity[] = [];
  missing: MissingName[] = [];
  /** What was not understood: of the statement as a whole, and of single columns. */
  readonly blindSpots = new Set<string>();
  doubts: Doubt[] = [];
  /** The parts of the tree whose meaning is settled: the first name of a reference, or a whole unread CTE. */
  readonly explained = new Set<object>();
  /** Set inside a CTE that nothing reads: its names must exist, but it picks no rows. */
  isMuted = false;
  private readonly absorbed = new Set<Analysis>();
  private readonly relations = new TableRelations((name) => this.keyOf(name));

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

  usePassively(clause: Clause, term: Term): void {
    if (!this.isMuted) this.passiveUses.push({ clause, term });
  }

  noteRowStep(name: string, parts: readonly Term[] = NONE): void {
    if (!this.isMuted) this.rowSteps.push(apply(name, parts));
  }

  noteStarInto(into: StarUse['into'], columns: readonly OutputColumn[]): void {
    if (!this.isMuted || into.endsWith('union'))
      for (const table of starredTablesOf(columns)) this.starUses.push({ table, into });
  }

  /** DISTINCT and its like compare whole rows, so every column decides how many are left. */
  noteCompared({ columns, opaques }: Pick<Relation, 'columns' | 'opaques'>): void {
    this.noteStarInto('distinct', columns);
    for (const { term } of columns) this.usePassively('DISTINCT', term);
    for (const { table } of opaques)
      if (table && !this.isMuted) this.starUses.push({ table, into: 'distinct' });
  }

  noteStarOver(opaques: readonly OpaqueSource[]): void {
    for (const { what } of opaques) this.blindSpots.add(starOver(what));
  }

  need({ starred }: OutputColumn, span?: Span): void {
    for (const column of starred) this.references.push({ column, span });
  }

  /** Records `a = b` between the columns of two tables. */
  noteEquality(a: Term, b: Term): void {
    if (this.isMuted) return;
    const rights = copiesIn(b);
    for (const left of copiesIn(a))
      for (const right of rights) if (left !== right) this.joins.push([left, right]);
  }

  readVariable({ text }: Name): OutputColumn | undefined {
    return this.temporaries.length > 0 ? this.readTemporary([variableNamed(text)])?.columns[0] : undefined;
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
    for (const list of LISTS) Object.assign(this, { [list]: unique([...this[list], ...other[list]]) });
  }

  relationOf(table: SqlTable): Relation {
    this.tables.add(table);
    return this.relations.relationOf(table);
  }

  /** Unlike `relationOf`, this does not count the table as read. */
  topLevelColumnsOf(table: SqlTable): readonly OutputColumn[] {
    return this.relations.relationOf(table).columns;
  }

  columnOf(table: SqlTable, name: string): OutputColumn {
    return this.relations.columnOf(table, name);
  }
}

function copiesIn(term: Term): TableColumn[] {
  const sources = sourcesOf(term);
  return [...sources.keys()].filter((column) => sources.get(column) !== 'transform');
}

export const starOver = (what: string): string => `A star selects from ${what}, whose columns are unknown.`;

export const variableNamed = (text: string): string => `@${text.replace(/^[@$:]/, '')}`;

/** A name may add or leave out a database, but `s.k` is not the temporary table `k`, unless `s` is the session's own. */
function isSameTemporary(made: readonly string[], read: readonly string[]): boolean {
  if (made.at(-1)?.startsWith('#')) return made.at(-1)?.toLowerCase() === read.at(-1)?.toLowerCase();
  const [a, b] = [made, read].map((path) =>
    path
      .slice(-2)
      .join('.')
      .toLowerCase()
      .replace(/^(_session|pg_temp|temp)\./, ''),
  );
  return a === b;
}
