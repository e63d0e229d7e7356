import { isPresent } from '@/engine/util/collections';
import { type Coded, countDistinct } from './count/grouping';
import { countBelow, histogramOf, type Population } from './count/population';
import { subsetsOf } from './count/subsets';
import type { OnProgress } from './progress';
import { readSelected, type Selection, unmeasuredIn } from './selection';
import { type Histogram, type Statistics, statisticsOf } from './statistics';
import type { Table } from './table/table';
import { type Thresholds, type Verdict, verdictOf } from './verdict';

/** How things would stand without one column. */
export interface Gain extends Pick<Statistics, 'minK' | 'unique' | 'belowK'> {
  column: string;
}

interface Diversity {
  /** The fewest values of the sensitive column in any group. */
  distinctL: number;
  /** How many are in a group with fewer than l. */
  belowL: number;
}

/** Counts and column names, and never a value. */
export interface Measurement extends Statistics, Partial<Diversity> {
  rows: number;
  people?: number;
  verdict: Verdict;
  thresholds: Thresholds;
  columns: string[];
  sensitive?: string;
  person?: string;
  histogram: Histogram;
  /** The most helpful first. */
  withoutColumn: Gain[];
  emptyCells: { column: string; cells: number }[];
  directIdentifiers: { column: string; holds: string }[];
  /** Columns that look like quasi-identifiers, and were left out. */
  notMeasured: string[];
  /** A column that shows people with several rows, when rows were counted. */
  repeatedPerson?: string;
  notes: string[];
}

export async function measure(
  table: Table,
  selection: Selection,
  { k, l, criticalShare }: Thresholds,
  onProgress: OnProgress,
): Promise<Measurement> {
  const selected = await readSelected(table, selection, onProgress);
  const { quasiIdentifiers, sensitive, person } = selected;
  const columns = quasiIdentifiers.map(({ profile }) => profile.name);
  await onProgress({ label: 'Counting groups', fraction: 0 });
  const { population, groupsWithout } = subsetsOf(selected);
  const { histogram, diversity } = countGroups(population, groupsWithout(), l);
  const statistics = { ...statisticsOf(histogram, k), ...diversity };

  const gains: Gain[] = [];
  for (const [at, column] of columns.entries()) {
    await onProgress({ label: 'Counting groups', fraction: (at + 1) / (columns.length + 1) });
    const { minK, unique, belowK } = statisticsOf(histogramOf(population, groupsWithout(at)), k);
    gains.push({ column, minK, unique, belowK });
  }

  const used = [...quasiIdentifiers, sensitive, person].filter(isPresent);
  const repeated = table.profiles.find(({ isRepeatedPerson }) => isRepeatedPerson);
  const thresholds = { k, l, criticalShare };
  return {
    rows: table.rows,
    ...(person && { people: statistics.total, person: person.profile.name }),
    ...statistics,
    verdict: verdictOf(statistics, thresholds),
    thresholds,
    columns,
    ...(sensitive && { sensitive: sensitive.profile.name }),
    histogram,
    withoutColumn: gains.sort((a, b) => a.belowK - b.belowK || a.unique - b.unique || b.minK - a.minK),
    emptyCells: used.flatMap(({ profile, emptyCells: cells }) =>
      cells > 0 ? { column: profile.name, cells } : [],
    ),
    directIdentifiers: table.profiles.flatMap(({ name, identifier }) =>
      identifier ? { column: name, holds: identifier } : [],
    ),
    notMeasured: unmeasuredIn(table.profiles, selection),
    ...(repeated && !person && { repeatedPerson: repeated.name }),
    notes: used.flatMap(({ notes }) => notes),
  };
}

function countGroups(
  population: Population,
  groups: Coded,
  l: number,
): { histogram: Histogram; diversity?: Diversity } {
  const histogram = histogramOf(population, groups);
  if (!population.sensitive) return { histogram };
  const varieties = countDistinct(groups, population.sensitive);
  const distinctL = varieties.reduce((least, variety) => Math.min(least, variety));
  return { histogram, diversity: { distinctL, belowL: countBelow(population, groups, varieties, l) } };
}
