import { unique } from '@/engine/base/collections';
import type { Category, Family } from '@/engine/policy/categories';
import { codesOf, tally } from '../count/grouping';
import { readDates } from './dates';
import { identifierIn } from './identifiers';
import { readNumbers } from './numbers';

// What a column's values show, whatever it is called. Each function takes a sample with no empty values.

/** What a column's values are, which decides how they can be made coarser. */
export type Form = 'date' | 'postcode' | 'number' | 'category';

/** British, Canadian, Dutch and ZIP+4. */
const POSTCODE = /^([A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} ?[A-Z]{2}|\d{5}-\d{4})$/;
const FAMILY_SHAPES: [Family, RegExp][] = [
  ['demographic', /^(m|f|male|female|man|woman|non-?binary|single|married|divorced|widowed)$/i],
  ['health', /^[A-TV-Z]\d\d\.\d{1,4}$/],
  ['device', /^(Mozilla\/\d|iPhone|iPad|Android|Windows \d|macOS)/],
];
/** Events in one file rarely span a working life. Birthdays do. */
const YEARS_OF_BIRTHDAYS = 30;

export function identifierOfValues(values: readonly string[]): Category | null {
  const kinds = forEachDistinct(values, (distinct) => distinct.map((value) => identifierIn(value))).filter(
    (kind) => kind !== 'long-number',
  );
  // One address among the comments gives its owner away.
  if (kinds.includes('user.contact.email')) return 'user.contact.email';
  return (
    [...new Set(kinds)].find((kind) => kinds.filter((other) => other === kind).length > values.length / 2) ??
    null
  );
}

/** Two to four words with capitals, or a surname and a comma first. Many products and places look the same. */
export function lookLikeNames(values: readonly string[]): boolean {
  const name = /^\p{Lu}[\p{L}'’.-]*,?( (\p{Ll}{1,3} )*\p{Lu}[\p{L}'’.-]*){1,3}$/u;
  return mostMatch(unique(values), name);
}

export function formOfValues(values: readonly string[]): Form {
  if (isMost(forEachDistinct(values, (distinct) => readDates(distinct).dates).map(Boolean))) return 'date';
  // A plain ZIP code looks like any number, unless some start with a zero.
  const isZip = values.every((value) => /^\d{5}$/.test(value)) && values.some((value) => value[0] === '0');
  if (isZip || mostMatch(values, POSTCODE)) return 'postcode';
  const numbers = forEachDistinct(values, (distinct, counts) => readNumbers(distinct, counts).numbers);
  return isMost(numbers.map((number) => number !== null)) ? 'number' : 'category';
}

export function familyOfValues(values: readonly string[], form: Form): Family | null {
  if (form === 'postcode') return 'location';
  if (form !== 'date') return FAMILY_SHAPES.find(([, shape]) => mostMatch(values, shape))?.[0] ?? null;
  const years = readDates(values).dates.flatMap((date) => date?.year ?? []);
  return Math.max(...years) - Math.min(...years) >= YEARS_OF_BIRTHDAYS ? 'birth-date' : 'temporal';
}

/** An answer for each value, from reading each once: a survey has thousands of columns with five answers each. */
function forEachDistinct<Answer>(
  values: readonly string[],
  read: (distinct: string[], counts: ArrayLike<number>) => readonly Answer[],
): Answer[] {
  const coded = codesOf(values);
  const answers = read(coded.distinct, tally(coded));
  return values.map((_, at) => answers[coded.codes[at] ?? 0] as Answer);
}

function mostMatch(values: readonly string[], pattern: RegExp): boolean {
  return values.filter((value) => pattern.test(value)).length > values.length / 2;
}

function isMost(answers: readonly boolean[]): boolean {
  return answers.filter(Boolean).length > answers.length / 2;
}
