import type { Asset, Column } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { NameReader } from '@/engine/privacy/name-reader';
import {
  identifiesAlone,
  KEY_SUFFIXES,
  KIND_NOUNS,
  type PersonalKind,
  STAFF_ROLES,
} from '@/engine/privacy/vocabulary';
import { wordSet, wordsOf } from '@/engine/util/words';
import { DROPPED } from '../ladders/steps';
import type { Source } from '../table/source';
import { looksLikeSerials } from './dates';
import { contextOf, type Family, type FamilyReading, familyOfName } from './families';
import { namesOf } from './names';
import { type Form, familyOfValues, formOfValues, identifierOfValues } from './shapes';

/** What a column seems to hold, by its name and its first values. It holds none of them. */
export interface ColumnProfile {
  position: number;
  /** Unlike the header, never empty or shared. */
  name: string;
  header: string;
  form: Form;
  family: Family | null;
  /** What makes it a direct identifier, such as "an email address". */
  identifier: string | null;
  /** Whether it says whose row this is. */
  isPersonKey: boolean;
}

const POSTCODE_TERMS = wordSet('zip zipcode postcode postalcode postal plz pincode codepostal geohash');
const RECORD_NUMBER = /^(mrn|medicalrecord(number|no)?)$/;
/** A spreadsheet's header shortens what a table's spells out: `Employee No.`, `Member #`. */
const NUMBER_SIGN = /([ _-](no|nr|num)\.?| ?#)$/i;
/** Shapes show in fewer values than a stray email address does. */
const VALUES_FOR_SHAPES = 200;

/** What a mitigated file has in place of a person's key. It says what it is, whatever its column is called. */
export function renumbered(number: number): string {
  return `person-${number}`;
}

export function isRenumbered(value: string): boolean {
  return /^person-[1-9]\d*$/.test(value);
}

export function profileColumns(
  { headers, sample }: Pick<Source, 'headers' | 'sample'>,
  policy: Policy['pii'],
): ColumnProfile[] {
  const names = namesOf(headers);
  const context = contextOf(headers);
  const columns = headers.map((_, position) => sample.flatMap((row) => row[position] || []));
  const kinds = kindsOfNames(headers, columns, policy);
  return headers.map((header, position) => {
    const values = columns[position] ?? [];
    const kind = kinds[position] ?? null;
    const named = familyOfName(header, context);
    const few = values.slice(0, VALUES_FOR_SHAPES);
    const form = formOf(few, named);
    const isUnique = new Set(values).size === values.length;
    const isKey = !named && KEY_SUFFIXES.has(wordsOf(header).at(-1) ?? '') && isUnique && values.length > 1;
    const identifying = kind ?? identifierOfValues(values);
    const isNewKey = values.length > 0 && values.every(isRenumbered);
    const isDropped = values.length > 0 && values.every((value) => value === DROPPED);
    const identifier = identifying
      ? KIND_NOUNS[identifying]
      : isKey
        ? 'a key that is different in each row'
        : null;
    return {
      position,
      name: names[position] ?? header,
      header,
      form,
      family: identifier ? null : (named?.family ?? familyOfValues(few, form)),
      identifier: isNewKey || isDropped ? null : identifier,
      isPersonKey: isNewKey || (kind === 'person-key' && !isOfStaff(position, headers, kinds)),
    };
  });
}

/** A manager's key says who looks after the row, if another column names somebody else. */
function isOfStaff(
  position: number,
  headers: readonly string[],
  kinds: readonly (PersonalKind | null)[],
): boolean {
  const role = wordsOf(headers[position] ?? '').find((word) => STAFF_ROLES.has(word));
  return role !== undefined && headers.some((header, at) => kinds[at] && !wordsOf(header).includes(role));
}

function formOf(values: readonly string[], named: FamilyReading | null): Form {
  if (named && POSTCODE_TERMS.has(named.term)) return 'postcode';
  const form = formOfValues(values);
  const isNamedDate = (named?.family === 'birth-date' || named?.term === 'date') && !named.isCoarse;
  return isNamedDate && looksLikeSerials(values) ? 'date' : form;
}

/** The kind of direct identifier that each header names, read as the catalog reads a table of people. */
function kindsOfNames(
  headers: readonly string[],
  values: readonly string[][],
  policy: Policy['pii'],
): (PersonalKind | null)[] {
  const reader = new NameReader(policy);
  // The reader looks at nothing but names and types.
  const asset = { name: 'people' } as Asset;
  const columns = headers.map(
    (header, at) =>
      ({ name: header.replace(NUMBER_SIGN, ' number'), asset, type: typeOf(values[at] ?? []) }) as Column,
  );
  Object.assign(asset, { columns });
  return columns.map((column) => {
    const { kind = null, verdict } = reader.read(column) ?? {};
    if (kind === 'person-key' || RECORD_NUMBER.test(wordsOf(column.name).join(''))) return 'person-key';
    // A birth date singles out only with other facts, and is worth keeping in a coarser form.
    return verdict === 'personal' && kind !== 'birth-date' && identifiesAlone(kind) ? kind : null;
  });
}

/** A column of yes and no that is called `email` holds consent, not addresses. */
function typeOf(values: readonly string[]): Column['type'] {
  const isFlag = values.length > 0 && values.every((value) => /^(y|n|yes|no|true|false)$/i.test(value));
  return isFlag ? 'boolean' : 'string';
}
