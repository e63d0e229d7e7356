import { isPresent } from '@/engine/base/collections';
import type { Histogram } from '../statistics';
import { type Coded, countPeople, firstRows, groupRows, takeRows, tally } from './grouping';
import { Occurrences } from './occurrences';

/** The rows to measure, with no values left in them. */
export interface Population {
  length: number;
  quasiIdentifiers: readonly Coded[];
  person?: Coded;
  sensitive?: Coded;
  /** How many of the file's rows each stands for. One, if absent. */
  weights?: Int32Array;
}

/** Folds equal rows into one, and leaves them in the order that groups fastest. Every later count gains by it. */
export function collapse(population: Population): Population {
  const { length, quasiIdentifiers, person, sensitive, weights } = population;
  const distinct = groupRows([...quasiIdentifiers, person, sensitive].filter(isPresent), length);
  const rows = firstRows(distinct);
  return {
    length: rows.length,
    quasiIdentifiers: quasiIdentifiers.map((column) => takeRows(column, rows)),
    person: person && takeRows(person, rows),
    sensitive: sensitive && takeRows(sensitive, rows),
    weights: tally(distinct, weights),
  };
}

/** The people in each group, or its rows where no column says who is who. */
function sizesOf({ person, weights }: Population, groups: Coded): Int32Array {
  return person ? countPeople(groups, person) : tally(groups, weights);
}

export function histogramOf(population: Population, groups: Coded): Histogram {
  const sizes = sizesOf(population, groups);
  const people =
    population.person && new Map(Occurrences.in(leastForEach(population.person, groups, sizes)).list());
  return Occurrences.in(sizes)
    .list()
    .map(([size, count]) => ({
      size,
      groups: count,
      members: people ? (people.get(size) ?? 0) : size * count,
    }));
}

/** How many people, or rows, are in a group whose score is below `floor`. */
export function countBelow(population: Population, groups: Coded, scores: Int32Array, floor: number): number {
  if (population.person)
    return leastForEach(population.person, groups, scores).filter((score) => score < floor).length;
  const rows = tally(groups, population.weights);
  return scores.reduce((sum, score, group) => (score < floor ? sum + (rows[group] ?? 0) : sum), 0);
}

/** For each person, the lowest score among their groups. */
function leastForEach(person: Coded, groups: Coded, scores: Int32Array): Int32Array {
  const least = new Int32Array(person.cardinality).fill(2 ** 31 - 1);
  for (let row = 0; row < groups.codes.length; row++) {
    const who = person.codes[row] ?? 0;
    least[who] = Math.min(least[who] ?? 0, scores[groups.codes[row] ?? 0] ?? 0);
  }
  return least;
}
