import { memoizeWeakly } from '@/engine/base/collections';

/** A table as SQL sees it. `columns` is null when its schema is unknown. */
export interface SqlTable {
  name: string;
  columns: readonly string[] | null;
}

export interface TableColumn {
  kind: 'column';
  table: SqlTable;
  name: string;
}

/** It remembers what is worked out about it. In weak maps, that took a tenth of the resolver's time. */
export class Call {
  readonly kind = 'call';
  #sources: Sources | undefined;
  #text: string | undefined;

  constructor(
    readonly name: string,
    readonly args: readonly Term[],
  ) {}

  get sources(): Sources {
    this.#sources ??= sourcesOfCall(this);
    return this.#sources;
  }

  printedBy(print: (call: Call) => string): string {
    this.#text ??= print(this);
    return this.#text;
  }
}

/**
 * An expression followed through aliases, CTEs and subqueries, down to the columns of real tables.
 * Parts are shared, never copied, so anything that walks one must remember what it has seen.
 */
export type Term = TableColumn | Call | { kind: 'literal'; text: string };

export const constant = (text: string): Term => ({ kind: 'literal', text });
export const apply = (name: string, args: readonly Term[]): Term => new Call(name, args);

/** A column that takes its rows from several branches. */
export function unionOf(branches: readonly Term[]): Term {
  const distinct = [...new Set(branches)];
  return distinct.length === 1 && distinct[0] ? distinct[0] : apply('union', distinct);
}

/** How a source's value arrives. `reformatted` is the same fact in another form: cast, trimmed or defaulted. */
export type Passage = 'copy' | 'reformatted' | 'transform';

const CLOSENESS: Record<Passage, number> = { copy: 2, reformatted: 1, transform: 0 };
const REFORMATS_FIRST = new Set([
  'cast',
  'try_cast',
  'trim',
  'ltrim',
  'rtrim',
  'lower',
  'upper',
  'initcap',
  'nullif',
]);
const REFORMATS_ANY = new Set(['coalesce', 'nvl', 'ifnull']);

type Sources = ReadonlyMap<TableColumn, Passage>;

const NO_SOURCES: Sources = new Map();

/** Each column that a term is made from, with the closest way in which it arrives. */
export function sourcesOf(term: Term): Sources {
  if (term.kind === 'call') return term.sources;
  return term.kind === 'column' ? new Map<TableColumn, Passage>().set(term, 'copy') : NO_SOURCES;
}

function sourcesOfCall({ name, args }: Call): Sources {
  // A subquery's conditions pick its rows. They are indirect uses, not sources of its value.
  if (name === 'given') return NO_SOURCES;
  const sources = new Map<TableColumn, Passage>();
  let limit: Passage;
  const add = (inner: Passage, column: TableColumn): void => {
    const passage = CLOSENESS[inner] < CLOSENESS[limit] ? inner : limit;
    if (CLOSENESS[passage] >= CLOSENESS[sources.get(column) ?? 'transform']) sources.set(column, passage);
  };
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as Term;
    const isReformat = REFORMATS_ANY.has(name) || (at === 0 && REFORMATS_FIRST.has(name));
    limit = name === 'union' ? 'copy' : isReformat ? 'reformatted' : 'transform';
    if (arg.kind === 'column') add('copy', arg);
    else if (arg.kind === 'call') arg.sources.forEach(add);
  }
  return sources.size > 0 ? sources : NO_SOURCES;
}

/** The type that a term's outermost cast declares. Of a union, that of all its branches which are not NULL. */
export function declaredTypeOf(term: Term): string | null {
  if (term.kind !== 'call') return null;
  const [first, type] = term.args;
  if (term.name === 'cast' || term.name === 'try_cast') return type?.kind === 'literal' ? type.text : null;
  if (term.name === 'select') return first ? declaredTypeOf(first) : null;
  if (term.name !== 'union') return null;
  const branches = [...partsIn(term, ({ name }) => name === 'union')].filter((part) =>
    part.kind === 'literal' ? part.text !== 'null' : part.kind === 'column' || part.name !== 'union',
  );
  const [only = null, ...others] = new Set(branches.map(declaredTypeOf));
  return others.length === 0 ? only : null;
}

/** The parts of a condition that must all hold. */
export function conjunctsOf(condition: Term): Term[] {
  const parts = new Set([condition]);
  for (const part of parts)
    if (part.kind === 'call' && part.name === 'and') for (const arg of part.args) parts.add(arg);
  return [...parts].filter((part) => part.kind !== 'call' || part.name !== 'and');
}

/** A term and everything within it, each once. It does not look inside a call that `enters` refuses. */
export function partsIn(term: Term, enters: (call: Call) => boolean = () => true): Set<Term> {
  const parts = new Set([term]);
  for (const part of parts)
    if (part.kind === 'call' && enters(part)) for (const arg of part.args) parts.add(arg);
  return parts;
}

/** Every column that a term names. Unlike `sourcesOf`, this has those in a subquery's conditions too. */
export const columnsIn = memoizeWeakly((term: Term): TableColumn[] =>
  [...partsIn(term)].filter((part) => part.kind === 'column'),
);

const ROW_STEP = /^(from|\w+ join|group by|order by|distinct|limit|with)$/;

/** Whether a part of `given` is a clause of its subquery, and not a condition. */
export function isRowStep(term: Term): term is Call {
  return term.kind === 'call' && ROW_STEP.test(term.name);
}

const AGGREGATE =
  /^(count|count_?if|sum|avg|min|max|median|mode|any_value|\w+_agg|listagg|list|std\w+|var(iance|_\w+)|bool_\w+|logical_\w+|approx_\w+|percentile_\w+|(arg_?)(min|max)|(min|max)_by|over|within_group|count_big|group_concat|collect_(list|set)|(uniq(?!ue)|quantile|grouparray)\w*|(sum|avg|min|max|any)(if|merge|state))$/;

export function isAggregateCall(name: string): boolean {
  return AGGREGATE.test(name);
}

/** Returns a function that rebuilds a term from its leaves up, with `change` applied to each part. Shared parts stay shared. */
export function createRewriter(change: (part: Term) => Term): (term: Term) => Term {
  const rewrite = memoizeWeakly(
    (term: Term): Term => change(term.kind === 'call' ? withArgs(term, term.args.map(rewrite)) : term),
  );
  return rewrite;
}

function withArgs(call: Call, args: readonly Term[]): Term {
  return args.every((arg, at) => arg === call.args[at]) ? call : apply(call.name, args);
}
