// SQL reduced to what lineage needs. It is plain JSON, so that it can be cached and sent between threads.

/** Raise it whenever the same SQL would give another tree, so that cached trees are not reused. */
export const SYNTAX_VERSION = 3;

/** Start and end in the SQL text, in UTF-16 units. */
export type Span = [number, number];

export interface Name {
  text: string;
  isQuoted?: boolean;
  span?: Span;
}

export interface Star {
  kind: 'star';
  qualifier: Name[];
  except: Name[];
  replace: Item[];
  rename: [Name, Name][];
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

export type From = { alias?: Name; columnAliases?: Name[] } & (
  | { kind: 'table'; name: Name[] }
  | { kind: 'derived'; query: Query }
  | { kind: 'joined'; joins: Join[] }
  | TableFunction
  | Pivot
  | Unpivot
  | Unreadable
);

/** The first table of a FROM clause is a cross join to nothing. */
export interface Join {
  from: From;
  side: 'inner' | 'left' | 'right' | 'full' | 'semi';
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
  /** With DISTINCT ON and the like, which also name output columns. */
  orderBy: Expr[];
  /** `on` keeps one row for each value of some columns, and `rows` one of each whole row. */
  distinct?: 'rows' | 'on';
  /** The counts of LIMIT, TOP or FETCH, then of OFFSET. */
  limit?: Expr[];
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

export type Query =
  Select | SetOperation | { kind: 'with'; ctes: Cte[]; isRecursive: boolean; body: Query } | Unreadable;

export interface Target {
  /** A script's variable is a temporary table of one column, called `@` and its name. */
  name: Name[];
  /** `defines` makes the table; the others fill an existing one. */
  mode: 'defines' | 'by-position' | 'by-name';
  columns: Name[];
  /** Columns that PARTITION gives a constant, which take no position. */
  partitions?: Name[];
  isTemporary: boolean;
}

export interface Statement {
  query: Query;
  /** Null for a bare query. MERGE and UPDATE become one statement for each of their actions. */
  target: Target | null;
}

export type Parsed = { statements: Statement[] } | { error: string };

export const literal = (text: string): Expr => ({ kind: 'literal', text });
export const call = (name: string, ...args: Expr[]): Expr => ({ kind: 'call', name, args });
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

/** The last part of every table name in the statements, CTEs among them, in lower case. */
export function tableNamesIn(statements: readonly Statement[]): Set<string> {
  const names = new Set<string>();
  const pending: unknown[] = [statements];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    const from = node as From;
    if (from.kind === 'table') names.add(from.name.at(-1)?.text.toLowerCase() ?? '');
    else
      for (const child of Object.values(node as object))
        if (typeof child === 'object' && child !== null) pending.push(child);
  }
  return names;
}
