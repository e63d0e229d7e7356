import { PLAIN_LETTERS } from '@/engine/sql/dialects/accents';
import { isBlank } from '../columns/blanks';
import { dateOptionsOf, isoDate, readDates } from '../columns/dates';
import { readNumbers } from '../columns/numbers';
import type { ColumnProfile } from '../columns/profile';
import { codesOf, takeRows, tally } from '../count/grouping';
import type { EncodedColumn } from './encode-column';

/** More than any column of days has. Reading the values of a larger column would cost more than counting it. */
const MAX_DATES = 200_000;
const MAX_CATEGORIES = 5_000;
export const SYNONYMS = { 1: ['y', 'yes', 'true'], 0: ['n', 'no', 'false'] };
/** Generated keys, such as Salesforce's, tell records apart by letter case alone. */
const TOKEN = /^(?=.*[g-z])[a-z\d]{15,}$/i;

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
  if (profile.form === 'date' && column.cardinality <= MAX_DATES) return mergeDates(column, profile);
  const code =
    column.cardinality <= MAX_CATEGORIES ? findNearMatch(await column.values(), column.counts) : -1;
  const say = (place: string): string =>
    `${profile.name} has values that differ only in letter case, width or a final period, as on ${place}. They count as different.`;
  return { column, remarks: code === -1 ? [] : [{ code, say }] };
}

async function mergeDates(column: EncodedColumn, profile: ColumnProfile): Promise<Respelled> {
  const values = await column.values();
  if (values.every((value) => /^(\d{4}-\d\d-\d\d)?$/.test(value))) return { column, remarks: [] };
  const { dates, ambiguous, spellings } = readDates(values, dateOptionsOf(profile));
  const say = (place: string): string =>
    `${profile.name} spells dates in several ways, and the one on ${place} could have its day or its month first. Such dates are compared as text.`;
  const remarks = spellings > 1 && ambiguous !== -1 ? [{ code: ambiguous, say }] : [];

  const respelled = values.map((value, code) => isoDate(dates[code]) ?? value);
  if (new Set(respelled).size === values.length) return { column, remarks };
  const merged = merge(column, respelled);
  const recode = (code: number): number => merged.codes[column.codes.indexOf(code)] ?? 0;
  return { column: merged, remarks: remarks.map((remark) => ({ ...remark, code: recode(remark.code) })) };
}

/** For l-diversity, `HIV`, `hiv` and `H.I.V.` are one secret, and a blank is none. */
export async function mergeSecrets(column: EncodedColumn, profile: ColumnProfile): Promise<EncodedColumn> {
  const values = await column.values();
  const { dates } = readDates(profile.form === 'date' ? values : [], dateOptionsOf(profile));
  const { numbers } = readNumbers(values);
  const keyOf = (value: string, code: number): string =>
    isoDate(dates[code]) ??
    (numbers[code] ?? readNumbers([value]).numbers[0])?.toString() ??
    foldWords(value);
  return mergeWithBlanks(column, values, keyOf);
}

/** `P007`, `p007`, and the `007` that a spreadsheet made `7`, are each one person. */
export async function mergePeople(column: EncodedColumn): Promise<EncodedColumn> {
  const keyOf = (value: string): string =>
    TOKEN.test(value) ? value : value.toLowerCase().replace(/^0*(\d+?)(\.0)?$/, '$1');
  return mergeWithBlanks(column, await column.values(), keyOf);
}

/** Signs stay, since A+ is not A-. */
function foldWords(value: string): string {
  const folded = value
    .normalize('NFKD')
    .toUpperCase()
    .toLowerCase()
    .replace(/(?<=\p{Script=Latin})\p{M}+|\s|\p{Cf}|(?!-$)\p{P}/gu, '');
  const synonym = Object.entries(SYNONYMS).find(([, words]) => words.includes(folded))?.[0];
  // German writes an umlaut with an e.
  return (
    synonym ??
    folded.replace(/[^ -~]/g, (letter) => PLAIN_LETTERS.get(letter) ?? letter).replace(/(?<=[aou])e/g, '')
  );
}

function mergeWithBlanks(
  column: EncodedColumn,
  values: readonly string[],
  keyOf: (value: string, code: number) => string,
): EncodedColumn {
  const keys = values.map((value, code) => (isBlank(value) ? '' : keyOf(value, code)));
  const merged = merge(column, keys);
  const at = keys.indexOf('');
  if (at === -1) return merged;
  const blank = merged.codes[column.codes.indexOf(at)] ?? 0;
  return { ...merged, blank, emptyCells: merged.counts[blank] ?? 0 };
}

/** Values with the same key become one. */
function merge(column: EncodedColumn, keys: readonly string[]): EncodedColumn {
  const { distinct, ...recode } = codesOf(keys);
  const coded = takeRows(recode, column.codes);
  return { ...column, ...coded, counts: tally(coded), values: async () => distinct };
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
