import { wordSet } from '@/engine/base/words';
import {
  call,
  crossJoin,
  type Expr,
  type Item,
  literal,
  reference,
  type Select,
  select,
  subquery,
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
import { isAll, readClause, readOrdering } from './read-call';
import { readAll, readExpression, readItem } from './read-expression';
import { readJoins } from './read-from';
import { readPatternName } from './read-star';

export const ORDER_CLAUSES = 'order_by distribute_by cluster_by sort_by limit offset';
/** These settings of ClickHouse hold a condition in a string. */
const FILTER_SETTING = /additional_(table_filters|result_filter)/i;

const SELECT_CLAUSES = wordSet(`
  expressions from joins lateral_views prewhere where_clause group_by having qualify ${ORDER_CLAUSES} limit_by fetch distinct
  distinct_on top with sample settings format windows hint connect locks for_xml for_json kind operation_modifiers
  qualify_after_window option exclude`);

export function readSelect(fields: Fields, outer: Reader): Select {
  const windows = listOf(fields.windows)
    .map(fieldsOf)
    .map(({ name, spec }): [string, Fields] => [
      nameOf(name, outer)?.text.toLowerCase() ?? '',
      fieldsOf(spec),
    ]);
  const reader = { ...outer, windows: new Map(windows) };
  const { settings, format, hint, locks, option, for_xml: xml, for_json: json } = fields;
  reader.ignore(
    windows.map(([name]) => name),
    settings,
    settings && 'settings',
    format,
    format && 'format',
    hint,
    locks,
    option,
  );
  reader.ignore(
    fields.operation_modifiers,
    xml,
    json,
    listOf(xml).length > 0 && 'xml',
    listOf(json).length > 0 && 'json',
  );
  const all = (...nodes: unknown[]): Expr[] => nodes.flatMap((node) => readAll(node, reader));
  const { start, connect } = fieldsOf(fields.connect);
  const grouping = fieldsOf(fields.group_by);
  const keys = all(grouping.expressions);
  const firstBy = all(fields.distinct_on, fields.limit_by);
  const order = readOrderAndLimit(fields, reader);
  const modifiers = [
    ...(order.modifiers ?? []),
    ...readClause('sample', fields.sample, reader),
    ...readClause('totals', grouping.totals, reader),
    ...unknownClauses(fields, SELECT_CLAUSES),
    ...(settings && FILTER_SETTING.test(JSON.stringify(settings))
      ? [unreadable('a filter in SETTINGS')]
      : []),
  ];
  return select({
    ...order,
    ...(modifiers.length > 0 && { modifiers }),
    ...(firstBy.length > 0 && { firstBy }),
    ...(fields.distinct === true && listOf(fields.distinct_on).length === 0 && { isDistinct: true }),
    ...(Boolean(connect) && { hierarchy: all(start, connect) }),
    items: listOf(fields.expressions).flatMap((node) => readSelectItem(node, fields, reader)),
    joins: readJoins(membersOf(fields.from), fields, reader),
    where: all(fieldsOf(fields.where_clause).this, fields.prewhere),
    groupBy: (grouping.all === true && keys.length === 0) || keys.some(isAll) ? 'all' : keys,
    having: all(fieldsOf(fields.having).this),
    qualify: all(fieldsOf(fields.qualify).this),
  });
}

/** The clauses that may follow a select, a set operation or a query in brackets. */
export function readOrderAndLimit(
  fields: Fields,
  reader: Reader,
): Pick<Select, 'orderBy' | 'limit' | 'modifiers'> {
  const orderings = [fields.order_by, fields.sort_by, fields.cluster_by].flatMap(membersOf).map(fieldsOf);
  const orderBy = [
    ...orderings.map((ordering) => readOrdering(ordering, reader)),
    ...readAll(membersOf(fields.distribute_by), reader),
  ];
  const modifiers = orderings.flatMap(({ with_fill: fill }) => readClause('fill', fill, reader));
  // A set operation holds its counts bare.
  const countsIn = (clause: unknown): Expr[] => {
    const { this: wrapped, count, percent, with_ties: hasTies } = fieldsOf(clause);
    const value = 'direction' in fieldsOf(clause) ? count : (wrapped ?? clause);
    const words = [...(percent ? ['percent'] : []), ...(hasTies ? ['with ties'] : [])];
    reader.ignore(words);
    return [...readAll(value, reader), ...words.map(literal)];
  };
  const limit = [
    ...[fields.fetch, fields.limit, fields.top].flatMap(countsIn),
    ...countsIn(fields.offset).map((count) => call('offset', count)),
  ];
  return { orderBy, ...(limit.length > 0 && { limit }), ...(modifiers.length > 0 && { modifiers }) };
}

function readSelectItem(node: unknown, { kind, exclude }: Fields, reader: Reader): Item[] {
  const [form, { column_aliases: names, left, right }] = open(node);
  // SQL Server's `total = a + b`, and MySQL's `@total := a + b`.
  const isAssigned = form === 'eq' ? reader.dialect.names.hasEqualsAlias : form === 'property_e_q';
  const assigned = isAssigned && !open(left)[1].table ? nameOf(left, reader) : undefined;
  if (assigned) return [{ expr: readExpression(right, reader), alias: assigned }];

  const item = readItem(node, reader);
  const { expr } = item;
  const pattern = reader.dialect.names.hasPatternNames ? readPatternName(expr) : undefined;
  if (pattern) return [{ expr: pattern }];
  // Trino's `t.* AS (a, b)`.
  if (expr.kind === 'star' && listOf(names).length > 0) {
    const rows = crossJoin({
      kind: 'derived',
      query: select({ items: [{ expr }] }),
      columnAliases: namesOf(names, reader),
      isLateral: true,
    });
    return namesOf(names, reader).map((alias) => ({
      alias,
      expr: subquery(select({ items: [{ expr: reference(alias) }], joins: [rows] })),
    }));
  }
  // Redshift puts EXCLUDE after the whole list.
  if (expr.kind === 'star')
    return [{ ...item, expr: { ...expr, except: [...expr.except, ...namesOf(exclude, reader)] } }];
  if (kind === 'VALUE' && expr.kind === 'call' && expr.name === 'struct') return [{ expr: call('.*', expr) }];
  if (expr.kind === 'call' && /^inline(_outer)?$/.test(expr.name) && form !== 'alias')
    return [{ expr: call('.*', call('unnest', ...expr.args)) }];
  // A generator yields several columns, as in `posexplode(a) as (p, e)`.
  const aliases = form === 'alias' ? namesOf(names, reader) : [];
  return aliases.length > 0 ? aliases.map((alias) => ({ expr, alias })) : [item];
}
