import { commaList, cut, findTop, inside, oneOf, type Tokens } from '../parse/token-lists';
import {
  crossJoin,
  type Expr,
  type From,
  type Item,
  type Join,
  type Name,
  type Query,
  reference,
  type Statement,
  select,
} from '../syntax';
import { is, type Token } from '../tokens';
import { type Context, write } from './context';
import { columnIn, isSameName, readAssignments } from './read-assignments';

interface Names {
  table: From & { kind: 'table' };
  /** What the rows that were to be inserted are called, if not `excluded`. */
  newName: Name | undefined;
}

/** `ON CONFLICT DO UPDATE` and `ON DUPLICATE KEY UPDATE`. */
export function readUpsert(
  clause: Tokens,
  { query, target }: Statement,
  { table, newName }: Names,
  context: Context,
): Statement[] {
  const { reader } = context;
  if (!target || !is(clause[0], 'on')) {
    reader.skip(clause);
    return [];
  }
  const [head, action] = cut(clause, oneOf('update', 'nothing'));
  const keys = is(head[2], '(') ? commaList(inside(head, 2)) : [];
  const [changes, condition] = cut(action.slice(is(action[1], 'set') ? 2 : 1), oneOf('where'));
  const predicate = head.slice(findTop(head, oneOf('where')) + 1, -1);
  reader.skip([...head, ...action.slice(0, 1)]);

  const alias = newName ?? { text: 'excluded' };
  const all = readAssignments(changes.map(withoutKeyword), context).map((assignment) => ({
    expr: withNewRows(assignment.expr, alias),
    alias: columnIn(assignment, [table.alias, table.name.at(-1)]),
  }));
  const items = all.filter((item) => !repeatsInsert(item, alias));
  if (items.length < all.length) reader.skip(changes);
  const where = reader.expressions(...keys, predicate, condition.slice(1));
  if (items.length + where.length === 0) return [];

  // With no list to name them, the new rows stand in as the table itself, which the insert fills.
  const newRows: From =
    target.columns.length > 0
      ? { kind: 'derived', query, alias, columnAliases: target.columns }
      : { ...table, alias };
  const joins: Join[] = [crossJoin(table), { ...crossJoin(newRows), side: 'semi' }];
  // MySQL also sees the tables of the select.
  const seen = is(clause[1], 'duplicate')
    ? withSources(query, { items, joins, where })
    : select({ items, joins, where });
  return [write(target.name, 'by-name', seen)];
}

function withSources(query: Query, own: { items: Item[]; joins: Join[]; where: Expr[] }): Query {
  if (query.kind === 'with') return { ...query, body: withSources(query.body, own) };
  return select({ ...own, joins: [...(query.kind === 'select' ? query.joins : []), ...own.joins] });
}

const NEW_VALUE = 'new_value';

/** The parser takes MySQL's `VALUES(a)` for a list of rows. */
function withoutKeyword(token: Token, at: number, tokens: Tokens): Token {
  return is(token, 'values', 'value') && is(tokens[at + 1], '(')
    ? { ...token, text: NEW_VALUE, value: NEW_VALUE }
    : token;
}

function withNewRows(expr: Expr, alias: Name): Expr {
  if (expr.kind !== 'call') return expr;
  const [column] = expr.name === NEW_VALUE ? expr.args : [];
  if (column?.kind === 'reference') return reference(alias, ...column.parts.slice(-1));
  return { ...expr, args: expr.args.map((arg) => withNewRows(arg, alias)) };
}

function repeatsInsert({ expr, alias: column }: Item, alias: Name): boolean {
  return expr.kind === 'reference' && isSameName(expr.parts[0], alias) && isSameName(expr.parts[1], column);
}
