import { type Coded, firstRows, groupRows, takeRows } from './grouping';
import { collapse, type Population } from './population';

export interface Subsets {
  /** What the groups are groups of. */
  population: Population;
  /** Groups by every quasi-identifier, or by all but one. */
  groupsWithout(column?: number): Coded;
}

/**
 * Prepares to group the same rows many times. All columns but the one with the most values are first made into
 * one, so leaving a column out is worked out on their combinations, which are far fewer than the rows.
 */
export function subsetsOf(rows: Population): Subsets {
  const columns = rows.quasiIdentifiers;
  const widest = columns.reduce((a, b) => (b.cardinality > a.cardinality ? b : a));
  const others = columns.filter((column) => column !== widest);
  const combined = groupRows(others, rows.length);
  const examples = firstRows(combined);
  const combinations = others.map((column) => takeRows(column, examples));
  const population = collapse({ ...rows, quasiIdentifiers: [widest, combined] });
  const [wide = widest, rest = combined] = population.quasiIdentifiers;

  return {
    population,
    groupsWithout(column) {
      if (column !== undefined && columns[column] === widest) return rest;
      const kept = combinations.filter((_, at) => column === undefined || others[at] !== columns[column]);
      const { codes: recode, cardinality } = groupRows(kept, examples.length);
      return groupRows([wide, { codes: rest.codes, recode, cardinality }], population.length);
    },
  };
}
