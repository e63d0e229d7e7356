import { apply, constant, type Term } from '../term';
import { mergeFilters, type OutputColumn, type Relation } from './relation';

// Two equal terms can still differ in the rows that they are taken from. A mark says so, and travels with the filters.

const MARKS = ['read as', 'computed where'];

export const isMark = (filter: Term): boolean => filter.kind === 'call' && MARKS.includes(filter.name);

function withMark(column: OutputColumn, mark: Term): OutputColumn {
  return { ...column, filters: mergeFilters(column.filters, [mark]) };
}

/** The second or later use of one table in a FROM clause, as in a join of employees to their managers. */
export function markUse(relation: Relation, use: number): Relation {
  const label = constant(`use ${use} of`);
  return {
    ...relation,
    columns: relation.columns.map((column) =>
      withMark(column, apply('read as', [apply('words', [label, column.term])])),
    ),
  };
}

/** A window sees only the rows that have passed these conditions. */
export const windowMark = (conditions: readonly Term[]): Term =>
  apply('computed where', [apply('and', conditions)]);
