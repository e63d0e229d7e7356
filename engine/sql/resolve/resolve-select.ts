import { NONE } from '@/engine/base/collections';
import type { Expr, Select } from '../syntax';
import { apply, isAggregateCall, type Term } from '../term';
import { bindJoins, noteCondition, noteModifiers } from './bind-from';
import { windowMark } from './context-marks';
import { evaluate } from './evaluate';
import type { AliasRule } from './find-name';
import { type Listing, noteGroupingFlaws } from './flaws';
import { conditionsIn } from './join-rules';
import { hasWindow, notePlacementFlaws } from './placement-flaws';
import {
  createFilterer,
  findAnyCase,
  mergeFilters,
  type OpaqueSource,
  type OutputColumn,
  type Relation,
  withFilters,
} from './relation';
import { defineAliases, resolveItem } from './resolve-item';
import type { Scope } from './scope';

const GROUPING_FORMS = new Set(['rollup', 'cube', 'grouping sets', 'tuple']);
const DIRECTIONS = new Set(['desc', 'nulls first', 'nulls last']);

export function resolveSelect(select: Select, outer: Scope): Relation {
  const scope = outer.nested(select.hierarchy && 'hierarchy');
  const { analysis } = scope;
  const { aliases, groupsByAlias } = analysis.rules;
  const lateral: AliasRule = aliases === 'later-items' ? 'after-columns' : 'hidden';
  const afterSelect: AliasRule = groupsByAlias ? 'first' : 'after-columns';
  bindJoins(select.joins, scope);
  if (aliases === 'everywhere')
    for (const item of [...select.items, ...select.where.map((expr) => ({ expr }))])
      defineAliases(item, scope);

  const columns: OutputColumn[] = [];
  const opaques: OpaqueSource[] = [];
  const ungrouped: Term[] = [];
  const aggregates: OutputColumn[] = [];
  const listing: Listing = [];
  const windowed = new Set<OutputColumn>();
  defineGroupingWindow(select, scope);
  scope.isListing = true;
  for (const item of select.items) {
    const expansion = resolveItem(item, scope, lateral);
    for (const column of expansion.columns) columns.push(column);
    listing.push([item.expr, expansion.columns]);
    for (const opaque of expansion.opaques) opaques.push(opaque);
    if (hasWindow(item.expr)) for (const column of expansion.columns) windowed.add(column);
    if (hasAggregate(item.expr)) aggregates.push(...expansion.columns);
    else for (const { term } of expansion.columns) ungrouped.push(term);
  }
  scope.isListing = false;
  const output = { columns, opaques };
  const conditions = (clause: 'WHERE' | 'HAVING' | 'QUALIFY', exprs: Expr[], rule: AliasRule): Term[] =>
    exprs.flatMap((expr) => noteCondition(clause, evaluate(expr, scope, rule), scope));

  const where = conditions('WHERE', [...select.where, ...(select.hierarchy ?? NONE)], lateral);
  const grouping = resolveGrouping(
    select.groupBy,
    ungrouped,
    (expr) => keyOf(expr, output, scope, afterSelect),
    scope,
  );
  const having = conditions('HAVING', select.having, afterSelect);
  const filters = mergeFilters(
    scope.filters,
    where,
    having,
    conditions('QUALIFY', select.qualify, afterSelect),
  );
  if (aggregates.length > 0) {
    analysis.aggregations.push({
      values: aggregates.map(({ term }) => term),
      carried: ungrouped,
      keys: grouping,
      filters: [filters, ...aggregates.map((column) => column.filters)].flat(),
    });
  }
  const passed = windowed.size > 0 ? conditionsIn([...scope.filters, ...where]) : NONE;
  const marks = passed.length > 0 ? [windowMark(passed)] : NONE;
  const order = resolveOrder(select, output, scope, afterSelect);
  noteGroupingFlaws(select, { listing, keys: grouping, aggregates, clauses: [...having, ...order] }, scope);
  notePlacementFlaws(select, scope);
  noteModifiers(select.modifiers, scope);
  if (select.isDistinct) scope.noteShape('distinct');
  if (select.isDistinct || select.groupBy === 'all') analysis.noteCompared(output);

  const filtered = createFilterer(filters, 'first');
  const finish = (column: OutputColumn): OutputColumn =>
    windowed.has(column)
      ? withFilters(column, mergeFilters(filters, column.filters, marks))
      : filtered(column);
  return {
    filters,
    opaques,
    shape: scope.shape,
    columns: filters.length === 0 ? columns : columns.map(finish),
  };
}

type Output = Pick<Relation, 'columns' | 'opaques'>;

/** A bare number counts along the select list. */
function keyOf(expr: Expr, { columns, opaques }: Output, scope: Scope, rule: AliasRule): Term {
  const position = expr.kind === 'literal' && /^\d+$/.test(expr.text) ? Number(expr.text) : 0;
  if (position > 0) scope.analysis.noteStarOver(opaques);
  if (position > columns.length && opaques.length === 0)
    scope.analysis.flaws.add(`groups or orders by column ${position}, and selects only ${columns.length}.`);
  // Under a star, the number means another column once an earlier one has gone.
  for (const earlier of columns.slice(0, position)) scope.analysis.need(earlier);
  return columns[position - 1]?.term ?? evaluate(expr, scope, rule).term;
}

function resolveGrouping(
  groupBy: Select['groupBy'],
  ungrouped: Term[],
  termOf: (expr: Expr) => Term,
  scope: Scope,
): Term[] {
  const { analysis } = scope;
  const keys = groupBy === 'all' ? ungrouped : [];
  const resolve = (expr: Expr): Term => {
    if (expr.kind === 'call' && GROUPING_FORMS.has(expr.name))
      return apply(expr.name, expr.args.map(resolve));
    const key = termOf(expr);
    keys.push(key);
    return key;
  };
  for (const term of groupBy === 'all' ? ungrouped : groupBy.map(resolve))
    scope.noteShape('group by', [term]);
  for (const key of keys) analysis.use('GROUP BY', key);
  if (keys.length > 0 && !analysis.isMuted) analysis.groupings.push(keys);
  return keys;
}

/** ORDER BY decides which rows come out only where something keeps the first of them. */
function resolveOrder(
  { orderBy, firstBy, limit }: Select,
  output: Output,
  scope: Scope,
  rule: AliasRule,
): Term[] {
  const { analysis } = scope;
  const resolve = (expr: Expr, clause: 'ORDER BY' | 'LIMIT'): Term => {
    if (expr.kind === 'call' && DIRECTIONS.has(expr.name))
      return apply(
        expr.name,
        expr.args.map((arg) => resolve(arg, clause)),
      );
    const [name, field] = expr.kind === 'reference' ? expr.parts : NONE;
    // A name in the select list is meant, though it came through a star and another table has it too.
    const listed =
      name &&
      !field &&
      !scope.aliases.has(analysis.keyOf(name)) &&
      findAnyCase(output.columns, analysis.keyOf(name));
    if (listed) scope.aliases.set(analysis.keyOf(name), listed);
    const isAll = expr.kind === 'literal' && expr.text === 'all';
    const key = isAll
      ? apply(
          'tuple',
          output.columns.map(({ term }) => term),
        )
      : keyOf(expr, output, scope, name ? 'first' : rule);
    analysis.use(clause, key);
    return key;
  };
  const order = orderBy.map((expr) => resolve(expr, 'ORDER BY'));
  const groups = firstBy?.map((expr) => resolve(expr, limit ? 'LIMIT' : 'ORDER BY'));
  const counts = limit?.map((expr) => evaluate(expr, scope, 'hidden').term);
  for (const count of counts ?? NONE) analysis.use('LIMIT', count);

  const sorted = order.length > 0 ? [apply('order by', order)] : [];
  if (groups) scope.noteShape('distinct', [apply('on', groups), ...sorted]);
  if (counts) scope.noteShape('limit', [...counts, ...sorted]);
  // In an expression it still orders the members of an array.
  if (!groups && !counts) scope.shape.push(...sorted);
  return order;
}

/** Spark's `GROUP BY window(...)` gives the select a struct called `window`. */
function defineGroupingWindow({ groupBy }: Select, scope: Scope): void {
  for (const expr of groupBy === 'all' ? NONE : groupBy)
    if (expr.kind === 'call' && /^(session_)?window$/.test(expr.name))
      scope.aliases.set(scope.analysis.keyOf({ text: expr.name }), evaluate(expr, scope, 'hidden'));
}

function hasAggregate(expr: Expr): boolean {
  return expr.kind === 'call' && (isAggregateCall(expr.name) || expr.args.some(hasAggregate));
}
