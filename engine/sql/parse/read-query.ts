import { pick } from '@/engine/base/collections';
import { wordSet } from '@/engine/base/words';
import {
  type Cte,
  type Expr,
  type Item,
  type Name,
  type Query,
  type SetOperation,
  select,
  selectAllFrom,
  unreadable,
} from '../syntax';
import {
  type Fields,
  fieldsOf,
  listOf,
  membersOf,
  nameOf,
  namesOf,
  open,
  type Reader,
  unknownClauses,
} from './ast';
import { readExpression, readItem } from './read-expression';
import { readFrom } from './read-from';
import { ORDER_CLAUSES, readOrderAndLimit, readSelect } from './read-select';

const SET_CLAUSES = wordSet(
  `left right all distinct with by_name side kind corresponding strict ${ORDER_CLAUSES}`,
);
const QUERY_KINDS = new Set(['select', 'union', 'intersect', 'except', 'subquery', 'values', 'pivot']);

export function isQueryKind(kind: string): boolean {
  return QUERY_KINDS.has(kind);
}

export function readQuery(node: unknown, reader: Reader): Query {
  const [kind, fields] = open(node);
  return withCtes(fields.with, readBody(kind, fields, node, reader), reader);
}

function withCtes(clause: unknown, body: Query, reader: Reader): Query {
  const { ctes: written, recursive, search } = fieldsOf(clause);
  reader.ignore(search, search && 'search');
  if (listOf(written).length === 0) return body;
  const ctes: Cte[] = [];
  const scalars: Item[] = [];
  for (const { alias, columns, this: node, alias_first: isNamedFirst } of listOf(written).map(fieldsOf)) {
    const name = nameOf(alias, reader) ?? { text: '' };
    if (isNamedFirst)
      ctes.push({ name, columnAliases: namesOf(columns, reader), query: readQuery(node, reader) });
    else scalars.push({ alias: name, expr: readExpression(node, reader) });
  }
  return {
    kind: 'with',
    isRecursive: recursive === true,
    body,
    ctes,
    ...(scalars.length > 0 && { scalars }),
  };
}

function readBody(kind: string, fields: Fields, node: unknown, reader: Reader): Query {
  switch (kind) {
    case 'select':
      return readSelect(fields, reader);
    case 'union':
    case 'intersect':
    case 'except':
      return withOrder(
        readSetOperation(kind, fields, reader),
        withLayout(fields),
        unknownClauses(fields, SET_CLAUSES),
        reader,
      );
    case 'subquery':
    case 'paren':
      return withOrder(readQuery(fields.this, reader), fields, [], reader);
    case 'values':
      return readValues(listOf(fields.expressions).map(membersOf), reader);
    case 'pivot':
    case 'table':
      return selectAllFrom(readFrom(node, reader));
    default:
      return unreadable(kind.replaceAll('_', ' ').toUpperCase());
  }
}

function readValues(rows: unknown[][], reader: Reader): Query {
  const branches = rows.map((row) => select({ items: row.map((value) => readItem(value, reader)) }));
  return { kind: 'union', branches, isByName: false };
}

/** ORDER BY and LIMIT after a set operation or a bracket belong to a select around it. */
function withOrder(query: Query, fields: Fields, unknown: Expr[], reader: Reader): Query {
  const order = readOrderAndLimit(fields, reader);
  if (order.orderBy.length + unknown.length === 0 && !order.limit) return query;
  if (query.kind === 'select' && !query.limit)
    return { ...query, ...order, orderBy: [...order.orderBy, ...query.orderBy] };
  // A key may be qualified by a table of the first branch.
  const [alias] = order.orderBy.flatMap(qualifierIn);
  return {
    ...selectAllFrom({ kind: 'derived', query, alias, isLateral: true }),
    ...order,
    modifiers: [...(order.modifiers ?? []), ...unknown],
  };
}

const NO_LAYOUT = { distribute_by: null, sort_by: null, cluster_by: null };

/** The parser gives the last branch the DISTRIBUTE BY that belongs to the whole. */
function withLayout(operation: Fields): Fields {
  const [kind, last] = open(operation.right);
  const keys = kind === 'select' ? layoutKeysOf(last) : [];
  return keys.length > 0 ? { ...operation, ...pick(last, keys) } : operation;
}

const layoutKeysOf = (fields: Fields): string[] => Object.keys(NO_LAYOUT).filter((key) => fields[key]);

function qualifierIn(expr: Expr): Name[] {
  if (expr.kind === 'call') return expr.args.flatMap(qualifierIn);
  return expr.kind === 'reference' ? expr.parts.slice(-2, -1) : [];
}

/** The parser nests a chain of unions to the left. Flat, hundreds of them cost no stack. */
function readSetOperation(kind: SetOperation['kind'], fields: Fields, reader: Reader): SetOperation {
  const isByName = (operation: Fields): boolean =>
    operation.by_name === true || operation.corresponding === true;
  const [form, last] = open(fields.right);
  const nodes: unknown[] = [
    form === 'select' && layoutKeysOf(last).length > 0 ? { select: { ...last, ...NO_LAYOUT } } : fields.right,
  ];
  let isDistinct = fields.all !== true;
  let { left } = fields;
  for (
    let [leftKind, inner] = open(left);
    leftKind === kind &&
    !inner.with &&
    !inner.limit &&
    !inner.order_by &&
    isByName(inner) === isByName(fields);
    [leftKind, inner] = open(left)
  ) {
    nodes.push(inner.right);
    isDistinct ||= inner.all !== true;
    left = inner.left;
  }
  return {
    kind,
    isByName: isByName(fields),
    isDistinct,
    branches: [left, ...nodes.reverse()].map((node) => readQuery(node, reader)),
  };
}
