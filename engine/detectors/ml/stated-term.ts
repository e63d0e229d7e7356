import { isPresent, unique } from '@/engine/base/collections';
import { ColumnLookup, lookupOf } from '@/engine/catalog/column-lookup';
import type { Column, Edge } from '@/engine/catalog/types';
import type { Expr } from '@/engine/sql/syntax';
import { apply, columnsIn, constant, type TableColumn, type Term } from '@/engine/sql/term';

/** A call whose arguments are the words of a formula that is not SQL. */
export const WORDS = 'words';

const TOKEN = /'[^']*'|\d+(?:\.\d+)?|[\p{L}_][\p{L}\p{N}_.]*|[<>=!|]+|\S/gu;

const leaves = new WeakMap<Column, TableColumn>();
const columns = new WeakMap<TableColumn, Column>();

/** The one term that stands for a catalog's column. */
export function leafOf(column: Column): TableColumn {
  let leaf = leaves.get(column);
  if (!leaf) {
    leaf = { kind: 'column', table: { name: column.asset.name, columns: null }, name: column.name };
    leaves.set(column, leaf);
    columns.set(leaf, column);
  }
  return leaf;
}

export function columnOfLeaf(leaf: TableColumn): Column | undefined {
  return columns.get(leaf);
}

/** The expression that a catalog states on the edges into a column. Null unless it is one, over all their sources. */
export function statedTerm(edges: readonly Edge[]): Term | null {
  const { expression, formula } = edges[0] ?? {};
  if (!expression || edges.some((edge) => edge.expression !== expression)) return null;
  const sources = edges.map(({ from }) => from);
  // A window's order or a condition's column is often left out of the listed sources.
  const lookups = [new ColumnLookup(sources), ...unique(sources.map(({ asset }) => asset)).map(lookupOf)];
  const termOf = (parts: readonly string[]): Term => {
    const names = parts.map((_, at) => parts.slice(at).join('.'));
    const column = lookups.flatMap((lookup) => names.map((name) => lookup.find(name))).find(isPresent);
    return column ? leafOf(column) : constant(names.at(-1)?.toLowerCase() ?? '');
  };

  const words = (): Term[] =>
    (expression.replace(/["`[\]]/g, '').match(TOKEN) ?? []).map((token) =>
      /^[\p{L}_]/u.test(token) ? termOf(token.split('.')) : constant(token),
    );
  const term = (formula && convert(formula, termOf)) ?? apply(WORDS, words());
  // `transformOperation` is often only the name of a kind of operation, such as AGGREGATE.
  const named = new Set(columnsIn(term).map(({ name }) => name.toLowerCase()));
  return sources.every(({ name }) => named.has(name.toLowerCase())) ? term : null;
}

function convert(expr: Expr, termOf: (parts: readonly string[]) => Term): Term | undefined {
  if (expr.kind === 'literal') return expr;
  if (expr.kind === 'star') return constant('*');
  if (expr.kind === 'reference') return termOf(expr.parts.map(({ text }) => text));
  if (expr.kind !== 'call') return undefined;
  const args = expr.args.map((arg) => convert(arg, termOf));
  return args.every(isPresent) ? apply(expr.name, args) : undefined;
}
