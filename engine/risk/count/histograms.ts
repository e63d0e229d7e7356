import type { Histogram } from '../statistics';
import { type Coded, firstRows, groupRows, sortRows, takeRows, tally } from './grouping';
import { Occurrences } from './occurrences';
import { collapse, histogramOf, type Population } from './population';

/** The sizes of the groups by every quasi-identifier, or by all but one. */
export type HistogramWithout = (column?: number) => Histogram;

/** The same, by the widest column and by the combinations of the others, once `merged` has regrouped those. */
type CountWith = (merged: Coded) => Histogram;

/**
 * Prepares to group the same rows many times. All columns but the one with the most values are first made into
 * one, so leaving a column out is worked out on their combinations, which are far fewer than the rows.
 */
export function histogramsOf(rows: Omit<Population, 'weights'>): HistogramWithout {
  const columns = rows.quasiIdentifiers;
  const widest = columns.reduce((a, b) => (b.cardinality > a.cardinality ? b : a));
  const others = columns.filter((column) => column !== widest);
  const rest = groupRows(others, rows.length);
  const examples = firstRows(rest);
  const combinations = others.map((column) => takeRows(column, examples));
  const countWith = rows.person ? countingPeople(widest, rest, rows.person) : countingRows(widest, rest);

  return (column) => {
    const leftOut = column === undefined ? undefined : columns[column];
    if (leftOut === widest) return histogramOf(rows, rest);
    const kept = combinations.filter((_, at) => others[at] !== leftOut);
    return countWith(groupRows(kept, examples.length));
  };
}

function countingPeople(widest: Coded, rest: Coded, person: Coded): CountWith {
  const population = collapse({ length: rest.codes.length, quasiIdentifiers: [widest, rest], person });
  const [wide = widest, { codes } = rest] = population.quasiIdentifiers;
  return ({ codes: recode, cardinality }) =>
    histogramOf(population, groupRows([wide, { codes, recode, cardinality }], population.length));
}

/** Rows need no group of their own to be counted: one value of the widest column at a time fits in the cache. */
function countingRows(widest: Coded, rest: Coded): CountWith {
  const runs = tally(widest);
  const { codes } = takeRows(rest, sortRows(widest));
  return ({ codes: recode, cardinality }) => {
    const sizes = new Int32Array(cardinality);
    const found = new Occurrences();
    for (let run = 0, start = 0; run < runs.length; run++) {
      const end = start + (runs[run] ?? 0);
      for (let row = start; row < end; row++) {
        const group = recode[codes[row] ?? 0] ?? 0;
        sizes[group] = (sizes[group] ?? 0) + 1;
      }
      for (; start < end; start++) {
        const group = recode[codes[start] ?? 0] ?? 0;
        found.add(sizes[group] ?? 0);
        sizes[group] = 0;
      }
    }
    return found.list().map(([size, groups]) => ({ size, groups, members: size * groups }));
  };
}
