import type { Asset, ColumnType } from '@/engine/catalog/types';
import { CATEGORIES, type Category, isEvent, type PersonKind } from '@/engine/policy/categories';
import { english } from '../languages/english';
import type { Phrase, PhraseParser } from './phrase-parser';

/** A table or a file, as far as its names go. */
export interface NamedTable extends Pick<Asset, 'name'> {
  columns: readonly { name: string; type: ColumnType }[];
}

export type Subject = 'people' | 'addresses' | 'organisations' | 'things' | 'records';

/** What a table's name and its columns' say together. */
export interface TableContext {
  parser: PhraseParser;
  /** What each row is, by the table's name. */
  subject: Subject | null;
  /** The word for that. */
  head: string;
  /** The words of its name, up to the head. */
  words: string[];
  /** For each column. */
  phrases: (Phrase | null)[];
  hasPerson: boolean;
  /** Its rows are people, by its name or by what only people have. */
  listsPeople: boolean;
  /** A bare `name` in it is a person's, as it is on an address or beside an email address. */
  namesPeople: boolean;
  hasPatient: boolean;
  hasAddress: boolean;
  hasBank: boolean;
  holdsMessages: boolean;
  kind: PersonKind | undefined;
}

const TEXT_ONLY = /^user\.(name|contact\.(email|url|address$)|content|social)/;
const MESSAGES = ['case', 'complaint', 'conversation', 'email', 'message', 'ticket'];
const CLINICAL_RECORDS = ['admission', 'encounter'];

/** A ticket has an age and a page a language, but these are people's alone. */
export function isHuman(category: Category): boolean {
  return /^user\.(name\.|criminal|demographic\.(?!age_range|language))/.test(category);
}

export function readTable(table: NamedTable, parser: PhraseParser): TableContext {
  const topic = parser.topicOf(table.name);
  const phrases = table.columns.map(({ name, type }) => {
    const phrase = topic && type !== 'date' && takesTopic(name, topic, parser) ? topic : parser.parse(name);
    if (!phrase || !typeFits(phrase, type)) return null;
    if (type !== 'number' || !phrase.isDoubtfulAsNumber) return phrase;
    return isEvent(phrase.category) ? null : { ...phrase, need: 'person' as const };
  });
  const own = phrases.filter(
    (phrase): phrase is Phrase => phrase !== null && phrase.holder !== 'thing' && !isEvent(phrase.category),
  );
  const has = (test: (phrase: Phrase) => boolean): boolean => own.some(test);
  const isIdentifier = ({ category, need, holder }: Phrase): boolean =>
    CATEGORIES[category].role === 'identifier' &&
    (need === 'nothing' || need === 'no-thing' || holder === 'person');
  const { subject: named, head, words } = subjectOf(table.name, parser, has(isIdentifier));
  const subject =
    (named === null || head === 'account') && describesCompanies(table) ? 'organisations' : named;

  const isOfRow = ({ holder, who = '' }: Phrase): boolean => holder !== 'staff' || words.includes(who);
  const keys = own.filter((phrase) => CATEGORIES[phrase.category].role === 'key' && isOfRow(phrase));
  const isListing = subject === 'organisations' || subject === 'things';
  const isBirthDate = ({ category, form }: Phrase): boolean =>
    category === 'user.demographic.date_of_birth' && form === 'plain';
  // A product has a full name, and a campaign a mailbox.
  const namesSomebody = (phrase: Phrase): boolean =>
    isOfRow(phrase) &&
    (isBirthDate(phrase) ||
      (isIdentifier(phrase) &&
        (subject !== 'things' || phrase.need === 'nothing' || phrase.holder === 'person')));
  // A store with a manager's key is still a store, and its postcode is the store's.
  const hasPerson =
    subject === 'people' ||
    isWallet(table.name, parser) ||
    (!isListing && subject !== null && words.some((word) => parser.kindOf(word))) ||
    (subject !== 'organisations' && (keys.length > 0 || has(namesSomebody)));
  const isTrait = (phrase: Phrase): boolean =>
    isOfRow(phrase) && isHuman(phrase.category) && phrase.need !== 'subject';
  const kinds = [
    parser.kindOf(head),
    ...keys.map(({ kind }) => kind),
    ...words.map((word) => parser.kindOf(word)),
  ];
  const isIn = (category: Category, prefix: string): boolean => category.startsWith(prefix);
  return {
    ...{ parser, subject, head, words, phrases, hasPerson },
    listsPeople: subject === 'people' || (!isListing && has(isTrait)),
    namesPeople:
      subject === 'addresses' ||
      (subject === null &&
        has(({ category, holder }) => category === 'user.contact.email' && holder === null)),
    hasPatient:
      subject !== 'things' &&
      (kinds.includes('patient') ||
        (topic?.need === 'patient' && keys.some(({ kind }) => kind === undefined)) ||
        words.some((word) => CLINICAL_RECORDS.includes(word)) ||
        has(
          ({ category, need }) => isIn(category, 'user.health') && (need === 'person' || need === 'nothing'),
        )),
    hasAddress:
      subject === 'addresses' ||
      has(({ category, need }) => isIn(category, 'user.contact.address') && need !== 'address'),
    hasBank:
      has(({ need }) => need === 'bank') &&
      [table, ...table.columns].some(({ name }) => /bank|iban|routing|sort_?code/i.test(name)),
    holdsMessages: MESSAGES.includes(head),
    kind: kinds.find((kind) => kind !== undefined && kind !== 'person'),
  };
}

/** In `allergies` the `type` is health data too, but in `phone_numbers` only the `value` is a number. */
function takesTopic(name: string, { category }: Phrase, parser: PhraseParser): boolean {
  return parser.isGeneric(name) && (CATEGORIES[category].role !== 'identifier' || /value|number/i.test(name));
}

/** A CRM's accounts are companies, which their size and trade show. */
function describesCompanies({ columns }: NamedTable): boolean {
  return columns.some(({ name }) =>
    /^(annual_?revenue|(number_?of_?|num_?)employees|employee_?count|duns(_?number)?|sic(_?code)?)$/i.test(
      name,
    ),
  );
}

/** A table of cards or bank accounts has their holders' names and addresses. */
function isWallet(tableName: string, { lexicon }: PhraseParser): boolean {
  return /(^|(credit|debit|payment) )card( data| info| detail)?$|bank account|payment method/.test(
    lexicon.wordsOf(tableName).join(' '),
  );
}

/** By the head noun of a table's name: `dim_customer_v2` lists customers. */
function subjectOf(
  name: string,
  parser: PhraseParser,
  hasIdentifier: boolean,
): Pick<TableContext, 'subject' | 'head' | 'words'> {
  const { lexicon } = parser;
  const all = lexicon.wordsOf(name);
  // A `contact_list` with no contact details in it lists the lists.
  const isFiller = (word: string): boolean =>
    lexicon.is('tableWords', word) || (word === 'list' && hasIdentifier);
  const words = all.slice(0, all.findLastIndex((word) => !isFiller(word)) + 1);
  const subjectBy = (word: string, modifier?: string): Subject | null => {
    if (parser.kindOf(word))
      return ['oauth', 'api', 'service'].includes(modifier ?? '') ? 'things' : 'people';
    if (lexicon.terms.get(word)?.category === 'user.contact.address')
      return lexicon.is('organisations', modifier) ? 'organisations' : 'addresses';
    if (parser.isOrganisation(word))
      return word === 'location' && parser.kindOf(modifier) ? 'people' : 'organisations';
    // A help desk has a mailbox of its own, but a table named after it holds its callers.
    if (lexicon.is('things', word) && word !== 'support') return 'things';
    return lexicon.is('records', word) ? 'records' : null;
  };
  // The other languages may put their adjectives last.
  const heads = lexicon.language === english ? words.slice(-1) : words.toReversed();
  const head = heads.find((word) => subjectBy(word) !== null) ?? words.at(-1) ?? all.at(-1) ?? '';
  const isTotals = words.some((word) => lexicon.is('totals', word));
  const isView = all.join('').endsWith('pageview');
  return {
    words,
    head,
    subject: isTotals
      ? null
      : isWallet(name, parser)
        ? 'addresses'
        : isView
          ? 'records'
          : subjectBy(head, words[words.lastIndexOf(head) - 1]),
  };
}

function typeFits({ category, need, needsDateType }: Phrase, type: ColumnType): boolean {
  const { family, harm } = CATEGORIES[category];
  if (need === 'mention' || category === 'user') return true;
  if (needsDateType) return type === 'date';
  if (type === 'boolean')
    return family === 'demographic' || (harm === 'special' && family === 'health' && need !== 'patient');
  if (type === 'date') return family === 'birth-date' || family === 'temporal';
  return type !== 'number' || !TEXT_ONLY.test(category);
}
