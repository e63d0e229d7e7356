import { isPresent } from '@/engine/base/collections';
import { type Coded, countDistinct, groupRows } from './count/grouping';
import { histogramsOf } from './count/histograms';
import { countBelow, type Population } from './count/population';
import { type Exposure, examineColumns } from './examine';
import type { OnProgress } from './progress';
import { positionsIn, readSelected, type Selection, unmeasuredIn } from './selection';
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

/** What a file's measurement and a table's have in common. */
export interface Risk extends Statistics, Partial<Diversity> {
  rows?: number;
  people?: number;
  verdict: Verdict;
  thresholds: Thresholds;
  columns: string[];
  sensitive?: string;
  person?: string;
  /** Set where only groups were counted, so that a person in several counts in each. */
  countsInEachGroup?: true;
  histogram: Histogram;
}

/** Counts and column names, and never a value. */
export interface Measurement extends Risk {
  rows: number;
  /** The most helpful first. */
  withoutColumn: Gain[];
  emptyCells: { column: string; cells: number }[];
  directIdentifiers: { column: string; holds: string }[];
  /** With a clear verdict: what every row of every column was found to hold that points to a person all the same. */
  stillHolds?: Omit<Exposure, 'position'>[];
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
  const histogramWithout = histogramsOf(selected);
  const histogram = histogramWithout();
  const statistics = { ...statisticsOf(histogram, k), ...(sensitive && diversityOf(selected, sensitive, l)) };

  const gains: Gain[] = [];
  for (const [at, column] of columns.entries()) {
    await onProgress({ label: 'Counting groups', fraction: (at + 1) / (columns.length + 1) });
    const { minK, unique, belowK } = statisticsOf(histogramWithout(at), k);
    gains.push({ column, minK, unique, belowK });
  }

  const used = [...quasiIdentifiers, sensitive, person].filter(isPresent);
  const repeated = person ? undefined : await table.repeatedPerson(positionsIn(selection));
  const thresholds = { k, l, criticalShare };
  const verdict = verdictOf(statistics, thresholds);
  const exposures =
    verdict === 'clear' && (await examineColumns(table, [...table.profiles.keys()], selection, onProgress));
  return {
    rows: table.rows,
    ...(person && { people: statistics.total, person: person.profile.name }),
    ...statistics,
    verdict,
    ...(exposures && { stillHolds: exposures.map(({ position: _, ...exposure }) => exposure) }),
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
    ...(repeated !== undefined && { repeatedPerson: table.profileOf(repeated).name }),
    notes: used.flatMap(({ notes }) => notes),
  };
}

function diversityOf(population: Population, sensitive: Coded, l: number): Diversity {
  const groups = groupRows(population.quasiIdentifiers, population.length);
  const varieties = countDistinct(groups, sensitive);
  return {
    distinctL: varieties.reduce((least, variety) => Math.min(least, variety)),
    belowL: countBelow(population, groups, varieties, l),
  };
}
