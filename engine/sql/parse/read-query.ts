import {
  call,
  crossJoin,
  type Item,
  type Query,
  type Select,
  type SetOperation,
  select,
  star,
} from '../syntax';
import { type Fields, fieldsOf, listOf, membersOf, nameOf, namesOf, open, type Reader } from './ast';
import { readAll, readItem } from './read-expression';
import { readFrom, readJoins } from './read-from';

const QUERY_KINDS = new Set(['select', 'union', 'intersect', 'except', 'subquery', 'values', 'pivot']);

export function isQueryKind(kind: string): boolean {
  return QUERY_KINDS.has(kind);
}

export function readQuery(node: unknown, reader: Reader): Query {
  const [kind, fields] = open(node);
  return withCtes(fields.with, readBody(kind, fields, node, reader), reader);
}

export function withCtes(clause: unknown, body: Query, reader: Reader): Query {
  const { ctes, recursive } = fieldsOf(clause);
  if (listOf(ctes).length === 0) return body;
  return {
    kind: 'with',
    isRecursive: recursive === true,
    body,
    ctes: listOf(ctes)
      .map(fieldsOf)
      .map((cte) => ({
        name: nameOf(cte.alias, reader) ?? { text: '' },
        columnAliases: namesOf(cte.columns, reader),
        query: readQuery(cte.this, reader),
      })),
  };
}

function readBody(kind: string, fields: Fields, node: unknown, reader: Reader): Query {
  switch (kind) {
    case 'select':
      return readSelect(fields, reader);
    case 'union':
    case 'intersect':
    case 'except':
      return readSetOperation(kind, fields, reader);
    case 'subquery':
    case 'paren':
    case 'annotated':
      return readQuery(fields.this, reader);
    case 'values':
      return readValues(listOf(fields.expressions).map(membersOf), reader);
    case 'pivot':
    case 'table':
      return select({ items: [{ expr: star() }], joins: [crossJoin(readFrom(node, reader))] });
    default:
      return { kind: 'unreadable', what: kind.replaceAll('_', ' ').toUpperCase() };
  }
}

export function readValues(rows: unknown[][], reader: Reader): Query {
  const branches = rows.map((row) => select({ items: row.map((value) => readItem(value, reader)) }));
  return { kind: 'union', branches, isByName: false };
}

function readSelect(fields: Fields, outer: Reader): Select {
  const windows = listOf(fields.windows)
    .map(fieldsOf)
    .map(({ name, spec }): [string, Fields] => [
      nameOf(name, outer)?.text.toLowerCase() ?? '',
      fieldsOf(spec),
    ]);
  const reader = { ...outer, windows: new Map(windows) };
  const condition = (clause: unknown): Select['where'] => readAll(fieldsOf(clause).this, reader);
  const { start, connect } = fieldsOf(fields.connect);
  const orderings = [fields.order_by, fields.sort_by, fields.cluster_by]
    .flatMap(membersOf)
    .map((ordering) => fieldsOf(ordering).this);
  const grouping = fieldsOf(fields.group_by);
  const counts = [fields.limit, fields.top, fields.offset].map((clause) => fieldsOf(clause).this);
  const limit = [fieldsOf(fields.fetch).count, ...counts].flatMap((node) => readAll(node, reader));
  return select({
    ...(limit.length > 0 && { limit }),
    ...(fields.distinct === true && { distinct: listOf(fields.distinct_on).length > 0 ? 'on' : 'rows' }),
    items: listOf(fields.expressions).flatMap((node) => readSelectItem(node, fields, reader)),
    joins: readJoins(membersOf(fields.from), fields, reader),
    where: [
      ...condition(fields.where_clause),
      ...[fields.prewhere, start, connect].flatMap((node) => readAll(node, reader)),
    ],
    groupBy:
      grouping.all === true && membersOf(grouping).length === 0
        ? 'all'
        : readAll(grouping.expressions, reader),
    having: condition(fields.having),
    qualify: condition(fields.qualify),
    orderBy: [...orderings, ...listOf(fields.distinct_on)].flatMap((node) => readAll(node, reader)),
  });
}

function readSelectItem(node: unknown, { kind, exclude }: Fields, reader: Reader): Item[] {
  const item = readItem(node, reader);
  const { expr } = item;
  // Redshift puts EXCLUDE after the whole list.
  if (expr.kind === 'star')
    return [{ expr: { ...expr, except: [...expr.except, ...namesOf(exclude, reader)] } }];
  if (kind === 'VALUE' && expr.kind === 'call' && expr.name === 'struct') return [{ expr: call('.*', expr) }];
  // A generator yields several columns, as in `posexplode(a) as (p, e)`.
  const [form, { column_aliases: names }] = open(node);
  const aliases = form === 'alias' ? namesOf(names, reader) : [];
  return aliases.length > 0 ? aliases.map((alias) => ({ expr, alias })) : [item];
}

/** The parser nests a chain of unions to the left. Flat, hundreds of them cost no stack. */
function readSetOperation(kind: SetOperation['kind'], fields: Fields, reader: Reader): SetOperation {
  const isByName = (operation: Fields): boolean =>
    operation.by_name === true || operation.corresponding === true;
  const nodes = [fields.right];
  let isDistinct = fields.all !== true;
  let { left } = fields;
  for (
    let [leftKind, inner] = open(left);
    leftKind === kind && !inner.with && isByName(inner) === isByName(fields);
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
