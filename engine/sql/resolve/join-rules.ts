import { apply, type Call, type Term } from '../term';
import { isMark } from './context-marks';
import { createFilterer, type Relation } from './relation';

// A join's conditions travel with a column's filters, wrapped in `on` so that they can be told apart.

/** `conditions` is filled later, since they can be read only once the join's tables are in scope. */
export function joinRule(conditions: readonly Term[]): Term {
  return apply('on', conditions);
}

export function isJoinRule(filter: Term): filter is Call {
  return filter.kind === 'call' && filter.name === 'on';
}

/** Filters and the conditions of joins alike. */
export function conditionsIn(filters: readonly Term[]): Term[] {
  return filters.flatMap((filter) => (isJoinRule(filter) ? filter.args : isMark(filter) ? [] : filter));
}

/** The far side of a left join, whose columns alone are subject to its conditions. */
export function underRule(relation: Relation, rule: Term): Relation {
  const subject = createFilterer([rule]);
  return {
    filters: relation.filters,
    columns: relation.columns.map(subject),
    opaques: relation.opaques.map((opaque) => ({
      ...opaque,
      columnNamed(name, key) {
        const column = opaque.columnNamed(name, key);
        return column && subject(column);
      },
    })),
  };
}
