import type { Expr, Select } from '../syntax';
import type { Scope } from './scope';

// Aggregates, windows and subqueries that stand where SQL does not allow them.

/** A call with another name may be somebody's own function, and `max(a, b)` is a scalar in SQLite. */
const SURE_AGGREGATE = /^(count|sum|avg|min|max)$/;
const COMPARISON = /^(in|[<>=]+)$/;

type Call = Expr & { kind: 'call' };

/** Those in its windows and subqueries do not count. */
export function hasSureAggregate(expr: Expr): boolean {
  return isOutsideWindow(expr) && (isSureAggregate(expr) || expr.args.some(hasSureAggregate));
}

function hasNestedAggregate(expr: Expr): boolean {
  return (
    isOutsideWindow(expr) && expr.args.some(isSureAggregate(expr) ? hasSureAggregate : hasNestedAggregate)
  );
}

const isOutsideWindow = (expr: Expr): expr is Call => expr.kind === 'call' && expr.name !== 'over';
const isSureAggregate = ({ name, args }: Call): boolean => args.length === 1 && SURE_AGGREGATE.test(name);

export function hasWindow(expr: Expr): boolean {
  return expr.kind === 'call' && (expr.name === 'over' || expr.args.some(hasWindow));
}

export function notePlacementFlaws({ items, joins, where, having }: Select, scope: Scope): void {
  const { flaws, rules } = scope.analysis;
  const conditions = where.concat(...joins.map(({ on }) => on));
  if (conditions.some(hasWindow)) flaws.add('has a window function in a WHERE or an ON.');
  // A subquery's condition may use an aggregate of the query around it.
  if (conditions.some(hasSureAggregate) && !scope.isInExpression)
    flaws.add('has an aggregate in a WHERE or an ON.');
  if (
    !rules.nestsAggregates &&
    (items.some(({ expr }) => hasNestedAggregate(expr)) || having.some(hasNestedAggregate))
  )
    flaws.add('has an aggregate inside another.');
  if (!rules.hasValueTables && [...conditions, ...having].some(comparesWithRow))
    flaws.add('compares one column with a subquery of several.');
}

function comparesWithRow(expr: Expr): boolean {
  if (expr.kind !== 'call') return false;
  const [left, right] = COMPARISON.test(expr.name) ? expr.args : [];
  const query = left?.kind === 'reference' && right?.kind === 'subquery' && !right.isExists && right.query;
  return (query && query.kind === 'select' && query.items.length > 1) || expr.args.some(comparesWithRow);
}
