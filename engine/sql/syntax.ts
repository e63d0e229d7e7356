// SQL reduced to what lineage needs. It is plain JSON, so that it can be cached and sent between threads.

/** Start and end in the SQL text, in UTF-16 units. */
export type Span = [number, number];

export interface Name {
  text: string;
  isQuoted?: boolean;
  span?: Span;
}

/** A regular expression that chooses among the columns of a star. */
export interface ColumnPattern {
  source: string;
  ignoresCase?: boolean;
  isExcluded?: boolean;
  /** The quoted name that it was written as. */
  written?: Name;
}

export interface Star {
  kind: 'star';
  qualifier: Name[];
  except: Name[];
  replace: Item[];
  rename: [Name, Name][];
  patterns?: ColumnPattern[];
  /** The columns that COLUMNS() lists. */
  only?: Name[];
  /** The select item around it is repeated for each of its columns. */
  repeats?: boolean;
}

export type Expr =
  | Star
  /** A column, with any table before it and any struct fields after it. */
  | { kind: 'reference'; parts: Name[] }
  | { kind: 'literal'; text: string }
  /** Functions, operators and special forms alike. `print.ts` lists the special names. */
  | { kind: 'call'; name: string; args: Expr[] }
  | { kind: 'lambda'; parameters: Name[]; body: Expr }
  | { kind: 'subquery'; query: Query; isExists: boolean }
  | Unreadable;

/** A construct that the parser accepts and whose lineage is unknown. */
export interface Unreadable {
  kind: 'unreadable';
  what: string;
}

export interface Item {
  expr: Expr;
  alias?: Name;
}

export interface Pivot {
  kind: 'pivot';
  input: From;
  aggregates: Item[];
  keys: Expr[];
  /** Null when they depend on the data. */
  values: Item[] | null;
  groupBy: Expr[] | null;
}

export interface Unpivot {
  kind: 'unpivot';
  input: From;
  nameColumn: Name;
  valueColumns: Name[];
  /** For each group of columns, one for each value column. */
  groups: Expr[][];
}

export interface TableFunction {
  kind: 'function';
  name: string;
  args: Expr[];
  /** The name of a column that numbers the rows. */
  counter?: Name;
}

export type From = {
  alias?: Name;
  columnAliases?: Name[];
  /** What changes the rows that are read: a sample, a moment in the past, FINAL. */
  modifiers?: Expr[];
} & (
  | { kind: 'table'; name: Name[] }
  | { kind: 'derived'; query: Query; isLateral?: boolean }
  | { kind: 'joined'; joins: Join[] }
  | { kind: 'array-join'; items: Item[] }
  | TableFunction
  | Pivot
  | Unpivot
  | Unreadable
);

/** The first table of a FROM clause is a cross join to nothing. */
export interface Join {
  from: From;
  side: 'inner' | 'left' | 'right' | 'full' | 'semi';
  /** What else decides which rows match, such as `anti` or `asof`. */
  manner?: string;
  on: Expr[];
  using: Name[] | 'natural';
}

export interface Select {
  kind: 'select';
  items: Item[];
  joins: Join[];
  where: Expr[];
  groupBy: Expr[] | 'all';
  having: Expr[];
  qualify: Expr[];
  /** With DISTRIBUTE BY and the like, which also name output columns. Keys are wrapped in their direction. */
  orderBy: Expr[];
  isDistinct?: boolean;
  /** DISTINCT ON and LIMIT BY, which keep the first rows for each value of these. */
  firstBy?: Expr[];
  /** The counts of LIMIT, TOP or FETCH, then of OFFSET. */
  limit?: Expr[];
  /** START WITH and CONNECT BY. */
  hierarchy?: Expr[];
  /** Other clauses that shape the result, and those that are not known here. */
  modifiers?: Expr[];
}

export interface SetOperation {
  kind: 'union' | 'intersect' | 'except';
  branches: Query[];
  isByName: boolean;
  /** It lacks ALL, so equal rows become one. */
  isDistinct?: boolean;
}

export interface Cte {
  name: Name;
  columnAliases: Name[];
  query: Query;
}

export interface With {
  kind: 'with';
  ctes: Cte[];
  /** ClickHouse also names plain expressions. */
  scalars?: Item[];
  isRecursive: boolean;
  body: Query;
}

export type Query = Select | SetOperation | With | Unreadable;

export interface Target {
  name: Name[];
  /** The other tables of an UPDATE. The first that has the column is the one written. */
  alternatives?: Name[][];
  /** `defines` makes the table, and `variables` sets one for each of `columns`. The others fill an existing table. */
  mode: 'defines' | 'variables' | 'by-position' | 'by-name';
  columns: Name[];
  /** Columns that PARTITION gives a constant, which take no position. */
  partitions?: Name[];
  /** Names in the clauses that lay the new table out, such as CLUSTER BY. */
  layout?: Name[];
  isTemporary: boolean;
  /** It takes the columns of its query, and none of the rows. */
  isEmpty?: boolean;
  /** Columns that number themselves, and so take no position in an INSERT. */
  identities?: Name[];
  /** It stands in a branch or a loop, so an earlier value may outlive it. */
  isConditional?: boolean;
}

export interface Statement {
  query: Query;
  /** Null for a bare query. MERGE and UPDATE become one statement for each of their actions. */
  target: Target | null;
  /** Nothing keeps what it yields, as with a condition. It still fails if a column that it names has gone. */
  isIdle?: boolean;
  /** Its rows go to files, whose columns a catalog may or may not list. */
  isExport?: boolean;
  /** The database and schema that the script has chosen by now. */
  namespace?: string[];
  /** Names in its text that the tree does not hold. */
  strays?: Name[];
}

export type Parsed = { statements: Statement[] } | { error: string };

/** A parsed script, whose tree may lie in a cache until it is asked for. */
export type Syntax =
  { tableNames: readonly string[]; statements(): readonly Statement[] } | { error: string };

export function syntaxOf(parsed: Parsed): Syntax {
  if ('error' in parsed) return parsed;
  return { tableNames: [...tableNamesIn(parsed.statements)], statements: () => parsed.statements };
}

export const literal = (text: string): Expr => ({ kind: 'literal', text });
export const call = (name: string, ...args: Expr[]): Expr => ({ kind: 'call', name, args });
export const unreadable = (what: string): Unreadable => ({ kind: 'unreadable', what });
export const reference = (...parts: Name[]): Expr => ({ kind: 'reference', parts });
export const subquery = (query: Query): Expr => ({ kind: 'subquery', query, isExists: false });
export const star = (qualifier: Name[] = []): Star => ({
  kind: 'star',
  qualifier,
  except: [],
  replace: [],
  rename: [],
});
export const crossJoin = (from: From): Join => ({ from, side: 'inner', on: [], using: [] });

export function select(parts: Partial<Select>): Select {
  return {
    kind: 'select',
    items: [],
    joins: [],
    where: [],
    groupBy: [],
    having: [],
    qualify: [],
    orderBy: [],
    ...parts,
  };
}

export const selectAllFrom = (from: From): Select =>
  select({ items: [{ expr: star() }], joins: [crossJoin(from)] });

export type Node = Query | From | Expr | Name;

/** Calls `enter` on each object of a tree, and goes into those for which it does not return false. */
export function walkTree(root: object, enter: (node: Node) => boolean | undefined): void {
  const pending = [root];
  const visit = (child: unknown): void => {
    if (typeof child === 'object' && child !== null) pending.push(child);
  };
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (Array.isArray(node)) for (const member of node) visit(member);
    else if (enter(node as Node) !== false) for (const key in node) visit(node[key as keyof object]);
  }
}

/** The last part of every table name in a tree, CTEs among them, in lower case. */
export function tableNamesIn(root: object): Set<string> {
  const names = new Set<string>();
  walkTree(root, (node) => {
    if (!('kind' in node)) return !('text' in node);
    if (node.kind === 'table') names.add(node.name.at(-1)?.text.toLowerCase() ?? '');
    return node.kind !== 'reference';
  });
  return names;
}
