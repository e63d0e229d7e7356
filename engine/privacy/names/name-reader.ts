import { groupBy, memoize, memoizeWeakly } from '@/engine/base/collections';
import { CATEGORIES, type Category, type Form, type PersonKind } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { english } from '../languages/english';
import type { Language } from '../languages/language';
import { languagesIn, lexiconOf } from './lexicon';
import { type Phrase, PhraseParser } from './phrase-parser';
import { oncePerName, withoutNumbers } from './spelling';
import { type NamedTable, readTable, type TableContext } from './table-reader';

/** What a column's name, type and table say about it. */
export interface NameReading {
  category: Category;
  form: Form;
  /**
   * `fits` is evidence by itself, and `awaits-person` becomes so beside one, as a postcode does.
   * `agrees` only backs a label. `foreign` is a fact about something else, as `warehouse_city` is.
   */
  verdict: 'fits' | 'awaits-person' | 'agrees' | 'out-of-context' | 'foreign';
  /** It is about somebody who looks after the row, and is not its subject. */
  isOfStaff: boolean;
  /** It is named after such a person, even if this table lists them. */
  namesStaff: boolean;
  kind: PersonKind | undefined;
}

/** The tables that a reader has read, by their shapes. It holds for another with the same policy and organisations. */
export interface ReadTables {
  organisations: readonly string[];
  contexts: ReadonlyMap<string, TableContext>;
}

/** One word of a language may be chance, unless the table has few names. */
const MIN_VOTES = 2;

const shapeOf = memoizeWeakly(
  ({ name, columns }: NamedTable): string =>
    `${withoutNumbers(name)}\n${columns.map((column) => `${column.name}\n${column.type}`).join('\n')}`,
);

/** Reads the names of columns, each in its table. Every part of the product reads them through this. */
export class NameReader<Table extends NamedTable = NamedTable> {
  private readonly languagesIn = oncePerName(languagesIn);
  private readonly contexts = new Map<string, TableContext>();
  private readonly readings = new Map<TableContext, readonly (NameReading | null)[]>();

  /** `leadsToPeople` says whether a table's keys do, and `organisations` are words for people that here mean none. Only a catalog knows these. */
  constructor(
    private readonly policy: Pick<Policy['pii'], 'people' | 'columnNames'>,
    private readonly leadsToPeople: (table: Table) => boolean = () => false,
    private readonly organisations: readonly string[] = [],
    private readonly earlier?: ReadTables['contexts'],
  ) {}

  get tablesRead(): ReadTables {
    return { organisations: this.organisations, contexts: this.contexts };
  }

  /** For each column. */
  readAll(table: Table): readonly (NameReading | null)[] {
    const context = this.tableOf(table);
    const readings =
      this.readings.get(context) ??
      table.columns.map(({ name }, at) => {
        const phrase = context.phrases[at] ?? (name.length <= 4 ? ownKeyOf(name, context) : null);
        return phrase && readingOf(phrase, context);
      });
    this.readings.set(context, readings);
    return readings;
  }

  isReadable(table: Table, name: string): boolean {
    return this.ownContextOf(table).parser.isReadable(name);
  }

  /** A phrase that is not a column's name, such as a description, read as if it were one. */
  readIn(table: Table, text: string): NameReading | null {
    const context = this.tableOf(table);
    const phrase = context.parser.parse(text);
    return phrase && readingOf(phrase, context);
  }

  /** What a phrase such as a label's name stands for, in no table. */
  parse(text: string): Phrase | null {
    return this.parserOf(english).parse(text);
  }

  /** By its own names alone. Shards, and one table in several schemas, are read once. */
  readonly ownContextOf = memoize((table: Table): TableContext => {
    const shape = shapeOf(table);
    const context =
      this.contexts.get(shape) ??
      this.earlier?.get(shape) ??
      readTable(table, this.parserOf(this.languageOf(table)));
    this.contexts.set(shape, context);
    return context;
  });

  readonly tableOf = memoize((table: Table): TableContext => {
    const context = this.ownContextOf(table);
    const isListing = context.subject === 'organisations' || context.subject === 'things';
    const mayHoldSome = !context.hasPerson && !isListing && context.phrases.some(Boolean);
    return mayHoldSome && this.leadsToPeople(table) ? { ...context, hasPerson: true } : context;
  });

  /** Whether the table lists something other than people: stores, countries, products. */
  listsThings(table: Table): boolean {
    const { subject, hasPerson } = this.tableOf(table);
    return !hasPerson && (subject === 'organisations' || subject === 'things');
  }

  private languageOf(table: Table): Language {
    const names = [table, ...table.columns];
    const votes = groupBy(
      names.flatMap(({ name }) => this.languagesIn(name)),
      (language) => language,
    );
    const [[language, own] = [english, []]] = [...votes].sort(([, a], [, b]) => b.length - a.length);
    return own.length >= Math.max(Math.min(MIN_VOTES, names.length / 3), names.length / 8)
      ? language
      : english;
  }

  private readonly parserOf = memoize((language: Language): PhraseParser => {
    const lexicon = lexiconOf(language);
    const keysOf = (phrases: readonly string[]): Set<string> =>
      new Set(phrases.map((phrase) => lexicon.wordsOf(phrase).join('')));
    return new PhraseParser(lexicon, {
      people: keysOf(this.policy.people),
      organisations: keysOf(this.organisations),
      terms: keysOf(this.policy.columnNames),
    });
  });
}

/** In `customers` the `id` is a person's, and so it is in a table of traits that has no other key for them. */
function ownKeyOf(name: string, { subject, phrases }: TableContext): Phrase | null {
  const has = (category: Category): boolean => phrases.some((phrase) => phrase?.category === category);
  if (!/^(id|uuid|guid)$/i.test(name)) return null;
  const listsPeople =
    subject === null ? has('user.demographic.date_of_birth') && !has('user.unique_id') : subject === 'people';
  return listsPeople ? { category: 'user.unique_id', need: 'nothing', form: 'plain', holder: null } : null;
}

function readingOf(phrase: Phrase, table: TableContext): NameReading {
  const { category, form, holder, who } = phrase;
  return {
    category,
    form,
    verdict: verdictOf(phrase, table),
    // A store with a contact's key is still a store, but `pharmacy` with only a patient's key lists its patients.
    isOfStaff:
      (holder === 'staff' && !table.words.includes(who ?? '')) ||
      (holder === 'person' && table.subject === 'organisations' && phrase.kind !== 'patient'),
    namesStaff: holder === 'staff',
    kind: phrase.kind ?? (holder === 'staff' ? undefined : table.kind),
  };
}

function verdictOf({ category, need, holder: stated }: Phrase, table: TableContext): NameReading['verdict'] {
  const { subject, hasPerson } = table;
  const isListing = subject === 'organisations' || subject === 'things';
  const holder = (stated === 'purpose' || stated === 'sender') && isListing ? 'thing' : stated;
  if (need === 'nothing') return 'fits';
  if (holder === 'thing') return 'foreign';
  const isNamed = holder === 'person' || holder === 'staff';
  const isIdentifier = CATEGORIES[category].role === 'identifier';
  // `customer_zip` in a table of totals describes a group, so only an identifier can vouch for itself.
  const besidePerson = (): NameReading['verdict'] => {
    if (hasPerson) return 'fits';
    if (!isIdentifier) return 'awaits-person';
    const isPostal = category.startsWith('user.contact.address') && subject === 'addresses';
    return isNamed || holder === 'purpose' || isPostal || subject === 'records' ? 'fits' : 'out-of-context';
  };
  const unmet = hasPerson || isNamed ? 'agrees' : 'out-of-context';
  switch (need) {
    case 'no-thing':
      if (category.startsWith('user.name') && subject === 'things')
        return isNamed || hasPerson ? 'fits' : unmet;
      return isNamed || subject !== 'organisations' ? 'fits' : 'foreign';
    case 'mention':
    case 'person':
      return besidePerson();
    case 'subject': {
      // An order with its customer's gender in it still has a name of its own.
      const isOwnName = category === 'user.name' && subject === 'records';
      if (category === 'user.name' && table.namesPeople) return 'fits';
      return isNamed || holder === 'purpose' || (table.listsPeople && !isOwnName)
        ? isIdentifier
          ? 'fits'
          : besidePerson()
        : unmet;
    }
    case 'patient':
      return table.hasPatient ? besidePerson() : 'out-of-context';
    case 'address':
      return table.hasAddress || holder !== null || (subject === 'people' && !isIdentifier)
        ? besidePerson()
        : 'out-of-context';
    case 'message':
      return table.holdsMessages ? 'fits' : 'out-of-context';
    case 'bank':
      return table.hasBank && subject !== 'organisations' ? 'fits' : 'out-of-context';
  }
}
