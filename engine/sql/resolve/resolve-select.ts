import { NONE } from '@/engine/util/collections';
import type { Expr, Item, Name, Select } from '../syntax';
import { isAggregateCall, type Term } from '../term';
import { bindJoins, noteCondition } from './bind-from';
import { evaluate } from './evaluate';
import { type Expansion, expandStar, expandStruct } from './expand-star';
import type { AliasRule } from './find-name';
import { type Mystery, mergeFilters, type OutputColumn, type Relation } from './relation';
import type { Scope } from './scope';

const GROUPING_FORMS = new Set(['rollup', 'cube', 'grouping sets', 'tuple']);

export function resolveSelect(select: Select, outer: Scope): Relation {
  const scope = outer.nested();
  const { analysis } = scope;
  const { aliases, groupsByAlias } = analysis.rules;
  const lateral: AliasRule = aliases === 'nowhere' ? 'hidden' : 'after-columns';
  const afterSelect: AliasRule = groupsByAlias ? 'first' : 'after-columns';
  bindJoins(select.joins, scope);

  const columns: OutputColumn[] = [];
  const mysteries: Mystery[] = [];
  const ungrouped: Term[] = [];
  const aggregates: OutputColumn[] = [];
  for (const item of select.items) {
    const expansion = resolveItem(item, scope, lateral);
    for (const column of expansion.columns) columns.push(column);
    mysteries.push(...expansion.mysteries);
    if (hasAggregate(item.expr)) aggregates.push(...expansion.columns);
    else for (const { term } of expansion.columns) ungrouped.push(term);
  }

  /** A bare number counts along the select list. */
  const keyOf = (expr: Expr, rule: AliasRule): Term =>
    (expr.kind === 'literal' ? columns[Number(expr.text) - 1]?.term : undefined) ??
    evaluate(expr, scope, rule).term;
  const conditions = (clause: 'WHERE' | 'HAVING' | 'QUALIFY', exprs: Expr[], rule: AliasRule): Term[] =>
    exprs.flatMap((expr) => noteCondition(clause, evaluate(expr, scope, rule).term, scope));

  const where = conditions('WHERE', select.where, lateral);
  const grouping =
    select.groupBy === 'all'
      ? ungrouped
      : select.groupBy.flatMap(groupingKeysIn).map((expr) => keyOf(expr, afterSelect));
  for (const term of grouping) analysis.use('GROUP BY', term);
  if (grouping.length > 0 && !analysis.isMuted) analysis.groupings.push(grouping);
  for (const term of grouping) analysis.noteRowStep('group by', [term]);
  const filters = mergeFilters(
    scope.filters,
    where,
    conditions('HAVING', select.having, afterSelect),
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
  const order = select.orderBy.map((expr) => keyOf(expr, expr.kind === 'reference' ? 'first' : afterSelect));
  for (const term of order) analysis.use('ORDER BY', term);
  if (select.distinct) analysis.noteRowStep('distinct', select.distinct === 'on' ? order : NONE);
  if (select.limit)
    analysis.noteRowStep('limit', [
      ...select.limit.map((expr) => evaluate(expr, scope, 'hidden').term),
      ...order,
    ]);
  if (select.distinct === 'rows' || select.groupBy === 'all') analysis.noteStarInto('distinct', columns);

  return {
    filters,
    mysteries,
    columns:
      filters.length === 0
        ? columns
        : columns.map((column) => ({ ...column, filters: mergeFilters(filters, column.filters) })),
  };
}

function resolveItem({ expr, alias }: Item, scope: Scope, rule: AliasRule): Expansion {
  const { analysis } = scope;
  if (expr.kind === 'star') return expandStar(expr, scope);
  if (expr.kind === 'call' && expr.name === '.*' && expr.args[0])
    return expandStruct(evaluate(expr.args[0], scope, rule).term, scope);

  const name = alias ?? impliedName(expr);
  const column = {
    ...evaluate(expr, scope, rule),
    name: name ? analysis.spell(name) : null,
    key: name ? analysis.keyOf(name) : null,
  };
  if (column.key !== null && (alias || !scope.aliases.has(column.key))) scope.aliases.set(column.key, column);
  return { columns: [column], mysteries: NONE };
}

/** A column keeps its name through a cast in some dialects, and guessing so in the others does no harm. */
function impliedName(expr: Expr): Name | undefined {
  if (expr.kind === 'reference') return expr.parts.at(-1);
  const [first, second] = expr.kind === 'call' ? expr.args : [];
  if (expr.kind !== 'call' || !first) return undefined;
  if (expr.name === '.' && second?.kind === 'literal') return { text: second.text };
  return expr.name === 'cast' ? impliedName(first) : undefined;
}

function groupingKeysIn(expr: Expr): Expr[] {
  return expr.kind === 'call' && GROUPING_FORMS.has(expr.name) ? expr.args.flatMap(groupingKeysIn) : [expr];
}

function hasAggregate(expr: Expr): boolean {
  return expr.kind === 'call' && (isAggregateCall(expr.name) || expr.args.some(hasAggregate));
}
