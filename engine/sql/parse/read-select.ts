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
  isFilled,
  listOf,
  membersOf,
  nameOf,
  namesOf,
  open,
  type Reader,
  unknownClauses,
  unlessEmpty,
} from './ast';
import { isAll, readClause, readOrdering } from './read-call';
import { readAll, readEach, readExpression, readItem } from './read-expression';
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
  const reader = withWindows(fields.windows, outer);
  ignoreOptions(fields, reader);
  const all = (...clauses: unknown[]): Expr[] => readEach(clauses, reader);
  const { settings, connect } = fields;
  const grouping = fieldsOf(fields.group_by);
  const keys = all(grouping.expressions);
  const firstBy = all(fields.distinct_on, fields.limit_by);
  const { orderBy, limit, modifiers = [] } = readOrderAndLimit(fields, reader);
  modifiers.push(
    ...readClause('sample', fields.sample, reader),
    ...readClause('totals', grouping.totals, reader),
    ...unknownClauses(fields, SELECT_CLAUSES),
  );
  if (settings && FILTER_SETTING.test(JSON.stringify(settings)))
    modifiers.push(unreadable('a filter in SETTINGS'));
  const hierarchy = connect ? all(fieldsOf(connect).start, fieldsOf(connect).connect) : undefined;
  const items: Item[] = [];
  for (const node of listOf(fields.expressions)) items.push(...readSelectItem(node, fields, reader));
  return {
    kind: 'select',
    items,
    joins: readJoins(membersOf(fields.from), fields, reader),
    where: all(fieldsOf(fields.where_clause).this, fields.prewhere),
    groupBy: (grouping.all === true && keys.length === 0) || keys.some(isAll) ? 'all' : keys,
    having: all(fieldsOf(fields.having).this),
    qualify: all(fieldsOf(fields.qualify).this),
    orderBy,
    limit,
    modifiers: unlessEmpty(modifiers),
    firstBy: unlessEmpty(firstBy),
    isDistinct: (fields.distinct === true && !isFilled(fields.distinct_on)) || undefined,
    hierarchy,
  };
}

/** A select sees its own WINDOW clause, and not that of a select around it. */
function withWindows(clause: unknown, outer: Reader): Reader {
  if (!isFilled(clause) && outer.windows.size === 0) return outer;
  const windows = listOf(clause)
    .map(fieldsOf)
    .map(({ name, spec }): [string, Fields] => [
      nameOf(name, outer)?.text.toLowerCase() ?? '',
      fieldsOf(spec),
    ]);
  outer.ignore(windows.map(([name]) => name));
  return { ...outer, windows: new Map(windows) };
}

function ignoreOptions(fields: Fields, reader: Reader): void {
  const {
    settings,
    format,
    hint,
    locks,
    option,
    operation_modifiers: words,
    for_xml: xml,
    for_json: json,
  } = fields;
  reader.ignore(settings, settings && 'settings', format, format && 'format', hint, locks, option);
  reader.ignore(words, xml, json, isFilled(xml) && 'xml', isFilled(json) && 'json');
}

/** The clauses that may follow a select, a set operation or a query in brackets. */
export function readOrderAndLimit(
  fields: Fields,
  reader: Reader,
): Pick<Select, 'orderBy' | 'limit' | 'modifiers'> {
  const { order_by, sort_by, cluster_by, distribute_by, fetch, limit: first, top, offset } = fields;
  if (!(order_by || sort_by || cluster_by || distribute_by || fetch || first || top || offset))
    return { orderBy: [] };
  const orderings = [order_by, sort_by, cluster_by].flatMap(membersOf).map(fieldsOf);
  const orderBy = [
    ...orderings.map((ordering) => readOrdering(ordering, reader)),
    ...readAll(membersOf(distribute_by), reader),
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
    ...[fetch, first, top].flatMap(countsIn),
    ...countsIn(offset).map((count) => call('offset', count)),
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
