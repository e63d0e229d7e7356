import type { Asset, Column } from '@/engine/catalog/types';
import { memoize } from '@/engine/util/collections';
import { singular, squash, wordsOf } from '@/engine/util/words';
import type { Evidence } from './evidence';
import type { Readers } from './readers';
import { identifiesAlone, KEY_SUFFIXES, type PersonalKind, RECORDS, STAFF_ROLES } from './vocabulary';

/** A column that says who somebody is: a name, an address, or a key that stands for them. */
export interface Identity extends Evidence {
  kind: PersonalKind;
}

const RECORD_KEY = new RegExp(`(?:${[...RECORDS].join('|')})[_ ]?(?:${[...KEY_SUFFIXES].join('|')})$`, 'i');

/** Reads what one column says about whose row it is in. */
export class IdentityReader {
  constructor(private readonly readers: Readers) {}

  /** `foreign` identifies somebody else. */
  read(column: Column): Identity | 'foreign' | null {
    const { names, nameOf } = this.readers;
    const name = nameOf(column);
    if (!name && column.labels.length === 0 && !isBareKey(column)) return null;
    if (name && this.isOfStaff(column)) return 'foreign';
    for (const basis of column.labels.length > 0 ? (['term', 'tag'] as const) : []) {
      for (const label of column.labels) {
        const kind = label.kind === basis ? this.kindOfLabel(label) : null;
        if (kind) return { kind, basis, witness: column, label };
      }
    }
    const isKey = name
      ? name.kind === 'person-key' || (name.kind === 'health' && isRecordNumber(column))
      : isBareKey(column) && this.listsPeople(column.asset);
    if (isKey && names.tableOf(column.asset).subject === 'organisations' && isOnlyAContact(column))
      return null;
    const isPersonal =
      name?.verdict === 'personal' ||
      (name?.kind === 'name' && name.verdict === 'agrees' && this.namesItsPerson(column));
    const kind = isKey ? 'person-key' : name && isPersonal && isDirect(name.kind) && name.kind;
    if (!kind) return null;
    return {
      kind,
      basis: isKey || column.type === 'unknown' ? 'name' : 'type',
      witness: column,
      label: null,
    };
  }

  private readonly kindOfLabel = memoize((label: Column['labels'][number]): PersonalKind | null => {
    const { names, labels } = this.readers;
    const kind = labels.meaningOf(label) === 'personal' ? names.kindOf(label.name) : null;
    return kind && isDirect(kind) ? kind : null;
  });

  /** A bare `name` beside a person's key may be a playlist's, unless it is labelled or stands among their traits. */
  private namesItsPerson({ asset, labels }: Column): boolean {
    const { names, nameOf } = this.readers;
    const isTrait = (column: Column): boolean =>
      ['birth-date', 'demographic'].includes(nameOf(column)?.kind ?? '');
    return (
      labels.some((label) => this.readers.labels.meaningOf(label) === 'personal') ||
      (names.tableOf(asset).subject === null && asset.columns.some(isTrait))
    );
  }

  /** `provider_last_name` on a claim names somebody, but not the person whom the claim is about. */
  private isOfStaff({ name, asset }: Column): boolean {
    const role = this.roleIn(name);
    return role !== null && !wordsOf(asset.name).map(singular).includes(role);
  }

  private readonly roleIn = memoize(
    (name: string): string | null => wordsOf(name).find((word) => STAFF_ROLES.has(word)) ?? null,
  );

  /** In `customers` the `id` is a person's, and so it is in a table of traits that has no other key for them. */
  private listsPeople(asset: Asset): boolean {
    const { names } = this.readers;
    const { subject } = names.tableOf(asset);
    if (subject !== null) return subject === 'people';
    const kinds = asset.columns.map((column) => this.readers.nameOf(column)?.kind);
    return kinds.includes('birth-date') && !kinds.includes('person-key');
  }
}

/** Of a table's keys for people, that of its subject: the one that it is named after, and a customer's before an employee's. */
export function subjectKeyAmong(keys: readonly Column[]): Column | undefined {
  const isOwn = ({ name, asset }: Column): boolean => {
    const subjects = wordsOf(asset.name).map(singular);
    return wordsOf(name)
      .slice(0, -1)
      .every((word) => subjects.includes(word));
  };
  return keys.find(isOwn) ?? keys.find(({ name }) => !/staff|emp/i.test(name)) ?? keys[0];
}

/** A store with a contact's key is still a store, but `pharmacy` with only a patient's key lists its patients. */
function isOnlyAContact({ name, asset }: Column): boolean {
  const isOwnKey = (other: Column): boolean =>
    other.name !== name && KEY_SUFFIXES.has(wordsOf(other.name).at(-1) ?? '');
  return /contact|staff|emp/i.test(name) || asset.columns.some(isOwnKey);
}

/** A date of birth is shared with others, so it is a family and no identifier. */
function isDirect(kind: PersonalKind): boolean {
  return identifiesAlone(kind) && kind !== 'birth-date';
}

/** A hospital's key for a patient. */
export function isRecordNumber({ name }: Column): boolean {
  return /(mrn|medicalrecord(number|num|no))$/.test(squash(name));
}

function isBareKey({ name }: Column): boolean {
  return name.length <= 4 && /^(id|uuid|guid)$/i.test(name);
}

/** Whether the column numbers things that one person does or has: `order_id`, or `id` in `orders`. */
export function isRecordKey(column: Column): boolean {
  if (isBareKey(column)) return wordsOf(column.asset.name).some((word) => RECORDS.has(singular(word)));
  return RECORD_KEY.test(column.name);
}
