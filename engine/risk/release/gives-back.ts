import { memoizeWeakly } from '@/engine/base/collections';
import { dateOptionsOf, readDates } from '../columns/dates';
import { type Coded, codesOf, firstRows, groupRows, takeRows, tally } from '../count/grouping';
import type { Ladder } from '../ladders/ladder';
import type { TableColumn } from '../table/table';

/** The share of what was unknown that a column must settle. An age settles about half of a birth year. */
const MIN_GAIN = 0.4;
/** In pairs of people and in standard deviations, so that chance alone seldom raises the alarm. */
const MIN_EXCESS = 4;
const MIN_QUOTED = 5;
const MIN_FILLER_SHARE = 1 / 3;

/** A column that was made coarser, on one row for each person. */
export interface Hidden {
  name: string;
  /** What the mitigated file shows. */
  shown: Coded;
  /** What it no longer shows: the value, each finer level, and a date's month and day. */
  details: Coded[];
  /** For each code of the first detail, its value, if that is no longer shown. */
  originals: (string | null)[];
}

export async function hiddenIn(
  column: TableColumn,
  ladder: Ladder,
  level: number,
  rows: Int32Array,
): Promise<Hidden> {
  const { codes } = takeRows(column, rows);
  const byLevel = ladder
    .slice(0, level + 1)
    .map(({ recode, labels }) => ({ codes: recode, cardinality: labels.length }));
  const top = ladder[level];
  const shown = takeRows(byLevel.pop() ?? column, codes);
  const { dates } = readDates(
    column.profile.form === 'date' ? await column.values() : [],
    dateOptionsOf(column.profile),
  );
  const parts = dates.length > 0 ? (['month', 'day'] as const) : [];
  const byPart = parts.map((part) => codesOf(dates.map((date) => date?.[part])));
  return {
    name: column.profile.name,
    originals: (await column.values()).map((value, code) =>
      top?.labels[top.recode[code] ?? 0] === value ? null : value,
    ),
    shown,
    details: [...byLevel, ...byPart].map((detail) => takeRows(detail, codes)),
  };
}

/** Whether cells repeat their own row's hidden value. A full date does so by no accident, and a postcode seldom. */
export function quotes(
  kept: Coded,
  values: readonly string[],
  { details: [own], originals }: Hidden,
): boolean {
  let matches = 0;
  for (const [row, code] of kept.codes.entries()) {
    const original = originals[own?.codes[row] ?? -1];
    if (
      !original ||
      original.length < MIN_QUOTED ||
      !/\d/.test(original) ||
      !values[code]?.includes(original)
    )
      continue;
    if (original.length >= 8) return true;
    matches++;
  }
  return matches >= Math.max(3, kept.codes.length / 1_000);
}

/**
 * Whether a column tells apart what a coarser level merged, as a town does postcodes and a birthday does birth
 * dates. It may settle a detail, or be settled by one, as a star sign is.
 */
export function givesBack(kept: Coded, hidden: Hidden): boolean {
  if (tellsApart(kept, pairsOfHidden(hidden))) return true;
  // A column that is mostly blank, or "unknown", still gives away the people for whom it is filled in.
  const filler = tally(kept).findIndex((size) => size >= kept.codes.length * MIN_FILLER_SHARE);
  if (filler < 0) return false;
  const filled = kept.codes.map((_, row) => row).filter((row) => kept.codes[row] !== filler);
  const ofFilled = (column: Coded): Coded => takeRows(column, filled);
  return tellsApart(
    ofFilled(kept),
    pairsOf({ shown: ofFilled(hidden.shown), details: hidden.details.map(ofFilled) }),
  );
}

/** The pairs of people who agree on what is shown, and on each detail too. */
interface Pairs {
  shown: Coded;
  all: Float64Array;
  details: { detail: Coded; sameDetail: Float64Array }[];
}

function pairsOf({ shown, details }: Pick<Hidden, 'shown' | 'details'>): Pairs {
  return {
    shown,
    all: pairsWithin(shown, []),
    details: details.map((detail) => ({ detail, sameDetail: pairsWithin(shown, [detail]) })),
  };
}

/** They are the same for every kept column. */
const pairsOfHidden = memoizeWeakly(pairsOf);

function tellsApart(kept: Coded, { shown, all, details }: Pairs): boolean {
  const sameKept = pairsWithin(shown, [kept]);
  return details.some(({ detail, sameDetail }) => {
    const both = pairsWithin(shown, [kept, detail]);
    return predicts(sameKept, sameDetail, both, all) || predicts(sameDetail, sameKept, both, all);
  });
}

/** For each shown value, how many pairs of its people agree on all the columns. */
function pairsWithin(shown: Coded, columns: readonly Coded[]): Float64Array {
  const groups = groupRows([shown, ...columns], shown.codes.length);
  const owners = takeRows(shown, firstRows(groups)).codes;
  const pairs = new Float64Array(shown.cardinality);
  tally(groups).forEach((size, group) => {
    const owner = owners[group] ?? 0;
    pairs[owner] = (pairs[owner] ?? 0) + (size * (size - 1)) / 2;
  });
  return pairs;
}

/**
 * Whether people who agree on one thing agree on the other far more often than any two do. Pairs are counted,
 * and not entropy, because a column of rare values has all the entropy of any other by chance.
 */
function predicts(one: Float64Array, other: Float64Array, both: Float64Array, all: Float64Array): boolean {
  let [excess, room, variance] = [0, 0, 0];
  for (const [at, pairs] of one.entries()) {
    if (pairs === 0) continue;
    const chance = (other[at] ?? 0) / (all[at] ?? 1);
    excess += (both[at] ?? 0) - pairs * chance;
    room += pairs * (1 - chance);
    variance += pairs * chance * (1 - chance);
  }
  return excess >= MIN_EXCESS * Math.max(1, Math.sqrt(variance)) && excess >= room * MIN_GAIN;
}
