import type { Asset, Column, ColumnType } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { memoize } from '@/engine/util/collections';
import { singular, squash, wordsOf } from '@/engine/util/words';
import {
  ABBREVIATIONS,
  CODE_SUFFIXES,
  COLUMN_SUFFIXES,
  HEAD_NOUNS,
  type HeadNoun,
  KEY_SUFFIXES,
  MEASURE_PREFIXES,
  NOT_THE_VALUE,
  ORGANISATIONS,
  PATIENTS,
  PEOPLE,
  type PersonalKind,
  POSTAL_PURPOSES,
  TABLE_SUFFIXES,
  THINGS,
  TOTALS,
} from './vocabulary';

/** What a column's name, type and table say about it. */
export interface NameReading {
  kind: PersonalKind;
  /** `personal` is evidence by itself. `agrees` only backs a label. `out-of-context` lacks its person. */
  verdict: 'personal' | 'agrees' | 'out-of-context';
}

interface ParsedName extends HeadNoun {
  /** The words before the head noun. */
  modifiers: string[];
  /** Whose it is, by the nearest modifier that says. */
  holder: 'person' | 'thing' | null;
}

interface TableContext {
  subject: 'people' | 'addresses' | 'organisations' | 'things' | null;
  hasPerson: boolean;
  hasPatient: boolean;
}

const LONGEST_HEAD_NOUN = 4;
const TEXT_ONLY: ReadonlySet<PersonalKind> = new Set(['email', 'name', 'address']);
const CODED: ReadonlySet<PersonalKind> = new Set(['government-id', 'payment', 'demographic']);
const IDENTIFYING: ReadonlySet<PersonalKind> = new Set(['name', 'email', 'birth-date', 'government-id']);

/** Reads a column's name by its head noun, with its table as context. */
export class NameReader {
  private readonly people: ReadonlySet<string>;
  private readonly headNouns: ReadonlyMap<string, HeadNoun>;

  constructor({ people, columnNames }: Policy['pii']) {
    this.people = new Set([...PEOPLE, ...people.map((word) => singular(squash(word)))]);
    this.headNouns = new Map([
      ...HEAD_NOUNS,
      ...columnNames.map((name): [string, HeadNoun] => [
        squash(name),
        { kind: 'custom', condition: 'always' },
      ]),
    ]);
  }

  read(column: Column): NameReading | null {
    const name = this.parse(column.name);
    if (!name || !typeFits(name.kind, column.type)) return null;
    // A bare `phone` that is a number may be a count of calls.
    const isDoubtful =
      column.type === 'number' && name.kind === 'phone' && !/n(umber|o|br|um)$/i.test(column.name);
    const condition = isDoubtful ? 'person-in-table' : name.condition;
    return { kind: name.kind, verdict: verdictOf({ ...name, condition }, this.tableOf(column.asset)) };
  }

  /** The kind of personal data that a phrase such as a label's name stands for, if any. */
  kindOf(phrase: string): PersonalKind | null {
    const name = this.parse(phrase);
    return name && name.condition !== 'agrees-only' ? name.kind : null;
  }

  readonly tableOf = memoize((asset: Asset): TableContext => {
    const words = subjectWordsOf(asset.name);
    const [head = '', modifier = ''] = words.toReversed();
    const subject = this.subjectOf(head, modifier, words);
    const names = asset.columns.flatMap((column) => {
      const name = this.parse(column.name);
      return name && typeFits(name.kind, column.type) ? [name] : [];
    });
    const keys = names.filter(({ kind }) => kind === 'person-key');
    const identifies = ({ kind, condition, holder }: ParsedName): boolean =>
      IDENTIFYING.has(kind) &&
      holder !== 'thing' &&
      (condition === 'always' ||
        holder === 'person' ||
        (condition === 'not-of-a-thing' && (kind !== 'name' || subject !== 'things')));
    return {
      subject,
      // A store with a manager's key is still a store, and its postcode is the store's.
      hasPerson:
        subject === 'people' ||
        (subject === 'addresses' && this.people.has(modifier)) ||
        (subject !== 'organisations' && (keys.length > 0 || names.some(identifies))),
      hasPatient:
        head === 'patient' ||
        keys.some(({ modifiers }) => PATIENTS.has(modifiers.at(-1) ?? '')) ||
        names.some(({ kind, condition }) => kind === 'health' && condition === 'always'),
    };
  });

  isPerson(word: string): boolean {
    return this.people.has(word);
  }

  /** Whether the table lists something other than people: stores, countries, products. */
  listsThings(asset: Asset): boolean {
    const { subject, hasPerson } = this.tableOf(asset);
    return !hasPerson && (subject === 'organisations' || subject === 'things');
  }

  /** Whether the name is the key of something that is no person, as `product_id` is. */
  isOtherKey({ name }: Column): boolean {
    return KEY_SUFFIXES.has(wordsOf(name).at(-1) ?? '') && this.parse(name) === null;
  }

  private subjectOf(head: string, modifier: string, words: string[]): TableContext['subject'] {
    if (words.some((word) => TOTALS.has(word))) return null;
    if (this.people.has(head)) return ['oauth', 'api', 'service'].includes(modifier) ? 'things' : 'people';
    if (ORGANISATIONS.has(head === 'address' ? modifier : head))
      return this.people.has(modifier) && head === 'location' ? 'people' : 'organisations';
    if (head === 'address') return 'addresses';
    // A support desk has a mailbox of its own, but a table named after it holds its callers.
    return THINGS.has(head) && head !== 'support' ? 'things' : null;
  }

  private readonly parse = memoize((name: string): ParsedName | null => {
    // Tableau appends the source table in parentheses, and nested fields put their parents in front.
    const segments = name.replace(/\s\([^()]*\)$/, '').split('.');
    const words = wordsOf(segments.pop() ?? '');
    const head = this.findHeadNoun(words);
    if (!head) return null;
    const { modifiers } = head;
    if (MEASURE_PREFIXES.has(modifiers[0] ?? '') || modifiers.some((word) => NOT_THE_VALUE.has(word)))
      return null;
    const parent = wordsOf(segments.at(-1) ?? '').slice(-1);
    return { ...head, holder: this.holderOf(head, [...parent, ...modifiers].map(singular)) };
  });

  private findHeadNoun(allWords: string[]): Omit<ParsedName, 'holder'> | null {
    const whole = this.headNouns.get(allWords.join(''));
    if (whole) return { ...whole, modifiers: [] };
    const words = allWords
      .filter((word) => !/^\d/.test(word))
      .map((word, at) => (at > 0 || word === 'addr' ? ABBREVIATIONS.get(word) : undefined) ?? word);
    while (words.length > 1 && COLUMN_SUFFIXES.has(words.at(-1) ?? '')) words.pop();
    const head = this.endingOf(words);
    if (head) return head;
    const coded = CODE_SUFFIXES.has(words.at(-1) ?? '') ? this.endingOf(words.slice(0, -1)) : null;
    return coded && CODED.has(coded.kind) && coded.condition !== 'agrees-only' ? coded : this.findKey(words);
  }

  /** The longest head noun that the words end in. */
  private endingOf(words: string[]): Omit<ParsedName, 'holder'> | null {
    for (let start = Math.max(0, words.length - LONGEST_HEAD_NOUN); start < words.length; start++) {
      const noun = this.headNouns.get(words.slice(start).join(''));
      if (noun) return { ...noun, modifiers: words.slice(0, start) };
    }
    return null;
  }

  /** `customer_id` points at a person, and `address_id` or `country_id` at something about one. */
  private findKey(words: string[]): Omit<ParsedName, 'holder'> | null {
    if (!KEY_SUFFIXES.has(words.at(-1) ?? '')) return null;
    const modifiers = words.slice(0, -1);
    const target = modifiers.at(-1) ?? '';
    if (this.people.has(target)) return { kind: 'person-key', condition: 'agrees-only', modifiers };
    const kind = this.headNouns.get(target)?.kind;
    return kind === 'address' || kind === 'location'
      ? { kind: 'location', condition: 'agrees-only', modifiers }
      : null;
  }

  private holderOf({ kind }: HeadNoun, modifiers: string[]): ParsedName['holder'] {
    for (const word of modifiers.toReversed()) {
      // A client may be a company or a program, so its table decides.
      if (kind === 'name' && word === 'client') return null;
      if (this.people.has(word) || (kind === 'address' && POSTAL_PURPOSES.has(word))) return 'person';
      // Anything has a name, so an unknown word in front of one is a thing: `customer_segment_name`.
      if (
        THINGS.has(word) ||
        ORGANISATIONS.has(word) ||
        (kind === 'name' && modifiers.at(-1) === word && !POSTAL_PURPOSES.has(word))
      )
        return 'thing';
    }
    return null;
  }
}

/** A table's name up to its head noun: `dim_customer_v2` lists customers. */
function subjectWordsOf(tableName: string): string[] {
  const words = wordsOf(tableName).map(singular);
  return words.slice(0, words.findLastIndex((word) => !TABLE_SUFFIXES.has(word) && !/^\d/.test(word)) + 1);
}

function typeFits(kind: PersonalKind, type: ColumnType): boolean {
  if (type === 'boolean') return false;
  if (type === 'date') return kind === 'birth-date' || kind === 'custom';
  return type !== 'number' || !TEXT_ONLY.has(kind);
}

function verdictOf({ kind, condition, holder }: ParsedName, table: TableContext): NameReading['verdict'] {
  const isOfPerson = holder === 'person';
  const isBesidePerson = isOfPerson || (holder === null && table.hasPerson);
  const personalIf = (holds: boolean): NameReading['verdict'] => {
    if (holds) return 'personal';
    return isBesidePerson ? 'agrees' : 'out-of-context';
  };
  switch (condition) {
    case 'always':
      return 'personal';
    case 'not-of-a-thing':
      // A product has a full name, but no mailbox.
      if (kind === 'name' && table.subject === 'things') return personalIf(isBesidePerson);
      return personalIf(isOfPerson || (holder === null && table.subject !== 'organisations'));
    case 'person-in-table':
      // `customer_zip` in a table of totals describes a group, so only an address can vouch for itself.
      if (kind === 'address')
        return personalIf(isBesidePerson || (holder === null && table.subject === 'addresses'));
      return personalIf(holder !== 'thing' && (table.hasPerson || (isOfPerson && kind === 'online-id')));
    case 'of-a-person':
      return personalIf(isOfPerson || (holder === null && table.subject === 'people'));
    case 'patient-in-table':
      return personalIf(table.hasPatient);
    case 'agrees-only':
      return personalIf(false);
  }
}
