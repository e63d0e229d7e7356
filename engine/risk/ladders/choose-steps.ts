// The steps of the built-in ladders, for a file and a warehouse alike. They follow from counts alone, since a
// warehouse returns nothing else.
import type { Form } from '../columns/shapes';
import { DATE_STEPS, type Step, type StepOf } from './steps';

/** How many groups have each number of rows. */
export type Histogram = readonly { size: number; groups: number }[];

export interface ColumnCounts {
  /** Of the column as it is. */
  values: Histogram;
  /** Asked only for the `POWERS_OF_TEN`. */
  inBands(width: number): Histogram;
}

/** From 0.00001 to a million millions. A tenth of the first still fits the type of a band in SQL. */
export const POWERS_OF_TEN = Array.from({ length: 18 }, (_, at) => Number(`1e${at - 5}`));

/** In tenths of a column's scale. Each divides the next, so that every band lies inside one band of the next step. */
const BAND_MULTIPLES = [1, 5, 10, 20, 40, 200];
const MIN_BANDS = 5;
/** The share of rows, in the emptiest bands, that does not count towards a column's scale. */
const OUTLIERS = 0.02;
const PREFIX_LENGTHS = [6, 5, 4, 3, 2, 1];
/** A value is rare if fewer than one row in so many has it. */
const RARITIES = [1_000, 100, 20, 10, 5];

/** Each runs from fine to coarse, and stops short of dropping the column. */
export const STEPS_BY_FORM = {
  date: () => DATE_STEPS,
  postcode: () => PREFIX_LENGTHS.map((length): StepOf<'prefix'> => ({ kind: 'prefix', length })),
  number: bandSteps,
  category: rareSteps,
} satisfies Record<Form, (counts: ColumnCounts) => Step[]>;

/** A step must merge something, and only dropping may merge everything. */
export function isWorthwhile(step: Step, groups: number, groupsBelow: number): boolean {
  return groups < groupsBelow && (groups > 1 || step.kind === 'drop');
}

export function groupsIn(histogram: Histogram): number {
  return histogram.reduce((sum, { groups }) => sum + groups, 0);
}

export function rowsIn(histogram: Histogram): number {
  return histogram.reduce((sum, { size, groups }) => sum + size * groups, 0);
}

export function histogramOf(sizes: Iterable<number>): Histogram {
  const groupsBySize = new Map<number, number>();
  for (const size of sizes) groupsBySize.set(size, (groupsBySize.get(size) ?? 0) + 1);
  return [...groupsBySize].map(([size, groups]) => ({ size, groups }));
}

/**
 * A column's scale is the largest power of ten that spreads it over five bands. For ages that is 10, which
 * gives 1, 5, 10, 20, 40 and 200. The powers above those join clusters that lie far apart.
 */
function bandSteps({ values, inBands }: ColumnCounts): StepOf<'band'>[] {
  // The commonest value is often a zero or a blank, beside which all others would pass for outliers.
  const commonest = values.reduce((most, { size }) => Math.max(most, size), 0);
  const outliers = (rowsIn(values) - commonest) * OUTLIERS;
  const wanted = Math.min(MIN_BANDS, groupsWithout(outliers, values));
  const scale = POWERS_OF_TEN.findLast(
    (width, at) => at === 0 || groupsWithout(outliers, inBands(width)) >= wanted,
  );
  const exponent = Math.round(Math.log10(scale ?? 1)) - 1;
  const widths = BAND_MULTIPLES.map((multiple) => Number(`${multiple}e${exponent}`));
  const wider = POWERS_OF_TEN.filter((width) => width > Math.max(...widths));
  return [...widths, ...wider].map((width) => ({ kind: 'band', width }));
}

/** How many groups are left when the smallest are set aside, up to so many rows in all. */
function groupsWithout(rows: number, histogram: Histogram): number {
  let [spare, left] = [rows, 0];
  for (const { size, groups } of histogram.toSorted((a, b) => a.size - b.size)) {
    const setAside = Math.min(groups, Math.floor(spare / size));
    spare -= setAside * size;
    left += groups - setAside;
  }
  return left;
}

/** Only those that find more rare values than the step before, and leave a common one. */
function rareSteps({ values }: Pick<ColumnCounts, 'values'>): StepOf<'rare'>[] {
  const rows = rowsIn(values);
  const steps = RARITIES.map(
    (rarity): StepOf<'rare'> => ({ kind: 'rare', share: 1 / rarity, minRows: Math.ceil(rows / rarity) }),
  );
  const rare = steps.map(({ minRows }) => groupsIn(values.filter(({ size }) => size < minRows)));
  return steps.filter((_, at) => rare[at] !== (rare[at - 1] ?? 0) && rare[at] !== groupsIn(values));
}
