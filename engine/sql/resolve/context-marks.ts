import { apply, constant, type Term } from '../term';
import { mergeFilters, type OutputColumn, type Relation, withFilters } from './relation';

// Two equal terms can still differ in the rows that they are taken from. A mark says so, and travels with the filters.

const MARKS = ['read as', 'computed where'];

export const isMark = (filter: Term): boolean => filter.kind === 'call' && MARKS.includes(filter.name);

function withMark(column: OutputColumn, mark: Term): OutputColumn {
  return withFilters(column, mergeFilters(column.filters, [mark]));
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

/** Which use of its table a column is from, given its marks. Two sides of a self-join give two texts. */
export function usesIn(marks: readonly Term[]): string {
  const labels = marks.flatMap((mark) => {
    const words = mark.kind === 'call' && mark.name === 'read as' ? mark.args[0] : undefined;
    const label = words?.kind === 'call' ? words.args[0] : undefined;
    return label?.kind === 'literal' ? label.text : [];
  });
  return [...new Set(labels)].sort().join();
}

/** A window sees only the rows that have passed these conditions. */
export const windowMark = (conditions: readonly Term[]): Term =>
  apply('computed where', [apply('and', conditions)]);
