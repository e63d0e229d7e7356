import type { ColumnType } from '@/engine/catalog/types';
import { CATEGORIES, type Family } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { nounOf, roleOf } from '@/engine/privacy/column-class';
import { NameReader, type NameReading } from '@/engine/privacy/names/name-reader';
import { DROPPED } from '../ladders/steps';
import type { Source } from '../table/source';
import { looksLikeSerials } from './dates';
import { namesOf } from './names';
import { followsPeople } from './repeats';
import { type Form, familyOfValues, formOfValues, identifierOfValues, lookLikeNames } from './shapes';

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

/** Under a header such as `Customer`, fewer values than this are kinds of customer. */
const MIN_PEOPLE = 10;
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
  const columns = headers.map((_, position) => sample.map((row) => row[position] ?? '').filter(Boolean));
  const reader = new NameReader(policy);
  // A file that is measured is about people, whatever it is called.
  const table = {
    name: 'people',
    columns: headers.map((header, at) => ({
      name: header.replace(/ ?#$/, ' number'),
      type: typeOf(columns[at] ?? []),
    })),
  };
  const readings = reader
    .readAll(table)
    .map((reading, at) =>
      reading?.verdict === 'fits' && !/^(id|uuid|guid)$/i.test(headers[at] ?? '') ? reading : null,
    );
  const { parser } = reader.tableOf(table);

  const profiles = headers.map((header, position): ColumnProfile => {
    const [values = [], named = null] = [columns[position], readings[position]];
    const few = values.slice(0, VALUES_FOR_SHAPES);
    const distinct = new Set(values).size;
    const form = formOf(few, named);
    const isKey = !named && parser.targetOf(header) !== null && distinct === values.length && distinct > 1;
    const isOfPeople = (): boolean =>
      form !== 'date' &&
      distinct >= MIN_PEOPLE &&
      (parser.namesPerson(header) || (!parser.isReadable(header) && lookLikeNames(values)));
    const identifier =
      identifierOf(named, values) ??
      (isKey
        ? 'a key that is different in each row'
        : isOfPeople()
          ? "what seem to be people's names or keys"
          : null);
    const isNewKey = values.length > 0 && values.every(isRenumbered);
    const isDropped = values.length > 0 && values.every((value) => value === DROPPED);
    return {
      ...{ position, name: names[position] ?? header, header, form },
      family: identifier ? null : ((named && CATEGORIES[named.category].family) ?? familyOfValues(few, form)),
      identifier: isNewKey || isDropped ? null : identifier,
      isPersonKey: isNewKey || (named !== null && roleOf(named) === 'key' && !isOfStaff(named, readings)),
    };
  });
  if (profiles.some(({ isPersonKey }) => isPersonKey)) return profiles;
  const mayBeKey = ({ header, identifier, family }: ColumnProfile): boolean =>
    identifier !== null ||
    (family === null && (parser.targetOf(header) !== null || !parser.isReadable(header)));
  const found = profiles.find((profile) => mayBeKey(profile) && followsPeople(profile, profiles, sample));
  return profiles.map((profile) => (profile === found ? { ...profile, isPersonKey: true } : profile));
}

function identifierOf(named: NameReading | null, values: readonly string[]): string | null {
  const role = named && CATEGORIES[named.category].role;
  if (named && (role === 'identifier' || role === 'key' || named.category === 'user')) return nounOf(named);
  const category = identifierOfValues(values);
  return category && CATEGORIES[category].noun;
}

/** A manager's key says who looks after the row, if another column names somebody else. */
function isOfStaff(named: NameReading, readings: readonly (NameReading | null)[]): boolean {
  return (
    named.isOfStaff &&
    readings.some((other) => other && !other.isOfStaff && ['identifier', 'key'].includes(roleOf(other)))
  );
}

function formOf(values: readonly string[], named: NameReading | null): Form {
  if (named?.category === 'user.contact.address.postal_code') return 'postcode';
  const isNamedDate =
    named?.form === 'plain' && ['user.demographic.date_of_birth', 'user.behavior'].includes(named.category);
  return isNamedDate && looksLikeSerials(values) ? 'date' : formOfValues(values);
}

/** A column of yes and no that is called `email` holds consent, not addresses. */
function typeOf(values: readonly string[]): ColumnType {
  const isFlag = values.length > 0 && values.every((value) => /^(y|n|yes|no|true|false)$/i.test(value));
  return isFlag ? 'boolean' : 'unknown';
}
