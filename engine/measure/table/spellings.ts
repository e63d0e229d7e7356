import { isoDate, readDates } from '../columns/dates';
import type { ColumnProfile } from '../columns/profile';
import { takeRows, tally } from '../count/grouping';
import type { EncodedColumn } from './encode-column';

/** More than any column of days has. Reading the values of a larger column would cost more than counting it. */
const MOST_DATES = 200_000;
const MOST_CATEGORIES = 5_000;

/** Something to say about a column, given where the value with this code first appears. */
export interface Remark {
  code: number;
  say(place: string): string;
}

export interface Respelled {
  column: EncodedColumn;
  remarks: Remark[];
}

/** A date is one value however it is spelled. Other values that nearly match stay apart, and get a remark. */
export async function reconcileSpellings(column: EncodedColumn, profile: ColumnProfile): Promise<Respelled> {
  if (profile.form === 'date' && column.cardinality <= MOST_DATES) return mergeDates(column, profile.name);
  const code =
    column.cardinality <= MOST_CATEGORIES ? findNearMatch(await column.values(), column.counts) : -1;
  const say = (place: string): string =>
    `${profile.name} has values that differ only in letter case, width or a final period, as on ${place}. They count as different.`;
  return { column, remarks: code === -1 ? [] : [{ code, say }] };
}

async function mergeDates(column: EncodedColumn, name: string): Promise<Respelled> {
  const values = await column.values();
  if (values.every((value) => /^(\d{4}-\d\d-\d\d)?$/.test(value))) return { column, remarks: [] };
  const { dates, ambiguous, spellings } = readDates(values);
  const say = (place: string): string =>
    `${name} spells dates in several ways, and the one on ${place} could have its day or its month first. Such dates are compared as text.`;
  const remarks = spellings > 1 && ambiguous !== -1 ? [{ code: ambiguous, say }] : [];

  const respelled = values.map((value, code) => isoDate(dates[code]) ?? value);
  const merged = [...new Set(respelled)];
  if (merged.length === values.length) return { column, remarks };
  const codeOf = new Map(merged.map((value, code) => [value, code]));
  const recode = Int32Array.from(respelled, (value) => codeOf.get(value) ?? 0);
  const coded = takeRows({ codes: recode, cardinality: merged.length }, column.codes);
  return {
    column: { ...column, ...coded, counts: tally(coded), values: async () => merged },
    remarks: remarks.map((remark) => ({ ...remark, code: recode[remark.code] ?? 0 })),
  };
}

/** The rarer of the first two values that a person would read as one, or -1. */
function findNearMatch(values: readonly string[], counts: Int32Array): number {
  const seen = new Map<string, number>();
  for (const [code, value] of values.entries()) {
    const folded = value
      .normalize('NFKC')
      .toLowerCase()
      .replace(/(?<=.)\.$/, '');
    const twin = seen.get(folded);
    if (twin !== undefined) return (counts[twin] ?? 0) < (counts[code] ?? 0) ? twin : code;
    seen.set(folded, code);
  }
  return -1;
}
