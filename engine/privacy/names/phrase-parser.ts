import { singular } from '@/engine/base/words';
import { CATEGORIES, type Category, type Form, isEvent, type PersonKind } from '@/engine/policy/categories';
import { english } from '../languages/english';
import type { Need } from '../languages/language';
import type { Lexicon, Term } from './lexicon';
import { oncePerName } from './spelling';

/** Whose a value is, by the nearest word that says. A `purpose` is a person's unless the table lists companies. */
export type Holder = 'person' | 'staff' | 'purpose' | 'sender' | 'thing';

/** What a name says in any table. */
export interface Phrase {
  category: Category;
  need: Need;
  form: Form;
  holder: Holder | null;
  /** The word for its person, such as `customer`. */
  who?: string;
  kind?: PersonKind;
  /** It is a time only if its type says so, as `date_created` is and `start_date_missing` is not. */
  needsDateType?: boolean;
  /** As a number it is a duration or a count, as `handling_time` and a bare `phone` may be. */
  isDoubtfulAsNumber?: boolean;
}

/** A policy's or a catalog's own words. */
export interface OwnWords {
  people: ReadonlySet<string>;
  organisations: ReadonlySet<string>;
  terms: ReadonlySet<string>;
}

interface Match {
  term: Term;
  before: string[];
  words: string[];
  after: string[];
}

const MAX_TERM_WORDS = 5;
/** Not the dot of an abbreviation, as in `Pat.-Nr.` */
const NESTING = /\.(?![\s-]|$)/;
const words = (text: string): ReadonlySet<string> => new Set(text.split(' '));
/** Anywhere before a term, these make it an event or a setting: `Opened Email`, `do_not_email`. */
const NOT_THE_VALUE = words(
  'anonymised anonymized bounced click clicked clickthrough delivered has not opened opt optin optout per received sent since this unsubscribed via with without',
);
/** A time with one of these in its name is the pipeline's, or a span, and says nothing of the person. */
const HOUSEKEEPING = words(
  'airbyte as batch dbt deleted etl extracted fivetran ingested ingestion inserted load loaded model modified partition per previous prior processed refreshed report run snapshot sync synced this update updated valid',
);
const GROUPINGS = words('attribute default field key location property trait');
const PLACEHOLDERS = words('attr attribute col column custom field property text udf value var');
const SENDERS = words('from reply sender');
const POLICY_TERM: Term = { category: 'user', need: 'nothing', isCoarse: false };

/** Reads a name by its head: the last term after which nothing changes the subject. */
export class PhraseParser {
  constructor(
    readonly lexicon: Lexicon,
    private readonly own: OwnWords,
  ) {}

  readonly parse = oncePerName((name: string): Phrase | null => {
    // Tableau appends the source table in parentheses, and nested fields put their parents in front.
    const segments = name
      .replace(/\s\([^()]*\)$/, '')
      .split(NESTING)
      .map((segment) => this.lexicon.wordsOf(segment));
    const last = segments.findLast(({ length }) => length > 0) ?? [];
    // A parent such as `profile` or `location` only groups fields, and one of several emails has an `id` of its own.
    const parents = segments
      .filter((segment) => segment !== last)
      .flatMap((segment) => this.parentWordsOf(segment));
    const all = [...parents, ...last];
    if (parents.length > 0 && last.join() === 'id')
      return this.keyIn(all.filter((word) => word !== 'own').slice(-2));
    const matches = this.matchesIn(all);
    const mention = this.matchesIn(all, 'mention')[0];
    if (mention) return this.phraseOf(mention);
    const candidates = matches.filter((match) => this.isHead(match));
    // `bonus_amount` is a bonus, and not just any amount.
    const heads = [false, true].flatMap((is) =>
      candidates.filter(({ term }) => isEvent(term.category) === is),
    );
    // `city_name` and `ssn_last4` end in a word that is a term too.
    const isOnlyForm = ({ term, words: own }: Match, next?: Match): boolean =>
      next !== undefined &&
      CATEGORIES[term.category].role === 'identifier' &&
      !isEvent(next.term.category) &&
      this.isForm(own.join(''), next.term);
    const head = heads.find((match, at) => !isOnlyForm(match, heads[at + 1]));
    const isMeasure = last.length > 1 && this.lexicon.is('measures', last[0]) && head?.before.length !== 0;
    if (isMeasure) return null;
    if (head && !isEvent(head.term.category)) return this.isTheValue(head) ? this.phraseOf(head) : null;
    return this.keyIn(last) ?? this.eventIn(last, matches, head);
  });

  /** Whether most of a name's letters are in words that are known. `col7` and `attr_3` say nothing in any language. */
  readonly isReadable = oncePerName((name: string): boolean => {
    const all = this.lexicon.wordsOf(name);
    const letters = (some: string[]): number => some.join('').length;
    const known = all.filter(
      (word) => word.length > 1 && (this.lexicon.knows(word) || this.own.people.has(word)),
    );
    return (
      this.parse(name) !== null ||
      (letters(known) * 2 > letters(all) && !known.every((word) => PLACEHOLDERS.has(word)))
    );
  });

  /** Whether a name, such as `code` or `value.text`, leaves it to its table or its description to say what of. */
  readonly isGeneric = oncePerName((name: string): boolean => {
    const { lexicon } = this;
    const all = lexicon.wordsOf(name);
    return (
      all.some((word) => lexicon.is('generic', word)) &&
      all.every(
        (word) =>
          lexicon.is('generic', word) || lexicon.is('forms', word) || (word === 'id' && all.at(-1) !== 'id'),
      )
    );
  });

  /** The class that a table is named after: `allergies`, `person_disability`, `phone_numbers`. */
  topicOf(tableName: string): Phrase | null {
    const match = this.matchesIn(this.lexicon.wordsOf(tableName)).find(({ term, after }) => {
      const { harm, role } = CATEGORIES[term.category];
      return (
        harm === 'special' ||
        (role === 'identifier' &&
          term.need !== 'subject' &&
          after.every((word) => this.isForm(word, term) || this.lexicon.is('tableWords', word)))
      );
    });
    return match
      ? {
          category: match.term.category,
          need: match.term.need === 'patient' ? 'patient' : 'person',
          form: 'plain',
          holder: null,
        }
      : null;
  }

  /** Whether a name is only a word for a person, as a column of their names or keys may be. */
  namesPerson(name: string): boolean {
    const [word, second] = this.lexicon.wordsOf(name);
    return second === undefined && this.kindOf(word) !== undefined;
  }

  /** `user.name` is the user's own name, and no user name. */
  private parentWordsOf(segment: string[]): string[] {
    const isGrouping = (word: string): boolean =>
      GROUPINGS.has(word) || (this.lexicon.is('tableWords', word) && word !== 'account');
    const own = segment.slice(0, segment.findLastIndex((word) => !isGrouping(word)) + 1);
    return this.kindOf(own.at(-1)) ? [...own, 'own'] : own;
  }

  kindOf(word: string | undefined): PersonKind | 'person' | undefined {
    if (word === undefined || this.own.organisations.has(word)) return undefined;
    return (
      this.lexicon.people.get(word) ??
      (this.own.people.has(word) || this.lexicon.is('staff', word) ? 'person' : undefined)
    );
  }

  /** What a name is the key of: `order` for `order_id` and `id_order`, and '' for a bare `id`. */
  readonly targetOf = oncePerName((name: string): string | null =>
    this.targetIn(this.lexicon.wordsOf(name.split(NESTING).at(-1) ?? '')),
  );

  /** Those that end last come first, and of those the longest. */
  private matchesIn(all: string[], need?: Need): Match[] {
    const matches: Match[] = [];
    for (let end = all.length; end > 0; end--) {
      for (let start = Math.max(0, end - MAX_TERM_WORDS); start < end; start++) {
        const found = all.slice(start, end);
        const key = found.join('');
        const term = this.own.terms.has(key)
          ? POLICY_TERM
          : (this.lexicon.terms.get(key) ?? this.looselySpelled(found));
        if (!term || (need && term.need !== need)) continue;
        matches.push({ term, before: all.slice(0, start), words: found, after: all.slice(end) });
        end = start + 1;
        break;
      }
    }
    return matches;
  }

  private looselySpelled(found: string[]): Term | undefined {
    if (found.length < 2) return undefined;
    const inner = found.filter(
      (word, at) => at === 0 || at === found.length - 1 || !this.lexicon.is('connectors', word),
    );
    return this.lexicon.terms.get(inner.map(singular).join(''));
  }

  /** `email_raw` and `email_cliente` are addresses, and `email_verified` is only about one. */
  private isHead({ term, after }: Match): boolean {
    const { lexicon } = this;
    // What only people have is still that with an unknown word after it, as in `birth_date_local`.
    const isUnmistakable =
      term.need === 'nothing' && CATEGORIES[term.category].role !== 'key' && term.category !== 'user';
    if (
      isUnmistakable &&
      !after.some((word) => lexicon.is('aspects', word) || lexicon.is('things', word) || /ed$/.test(word))
    )
      return true;
    const clause = after.findIndex((word) => lexicon.is('connectors', word));
    // `email_sent_at` and `consent_at` end in a connector, which opens nothing.
    if (clause !== -1 && clause === after.length - 1) return false;
    const own = (clause === -1 ? after : after.slice(0, clause))
      .join(' ')
      .replace('last four', 'lastfour')
      .replace('concept id', 'concept');
    return own === '' || own.split(' ').every((word) => this.isForm(word, term) || this.isHolderAfter(word));
  }

  private isForm(word: string, term: Term | undefined): boolean {
    const { lexicon } = this;
    if (!term) return false;
    const { role, family } = CATEGORIES[term.category];
    if (lexicon.is('forms', word) || lexicon.is('hashed', word)) return true;
    if (lexicon.is('coarse', word))
      return role !== 'identifier' || /four|masked|partial|redacted|suffix/.test(word);
    if (role === 'content') return word === 'path' || word === 'file';
    if (role === 'identifier' || role === 'key') {
      const isNumbered = !/^user\.(name|contact\.(email|address$|url))/.test(term.category);
      const isIdForm = word === 'id' && /^user\.(contact|financial)/.test(term.category);
      return isNumbered && !isIdForm && (lexicon.is('keys', word) || word === 'code');
    }
    // `condition_id` numbers a record, and `diagnosis_code_type` says which list its code is from.
    if ((family === 'health' || family === 'financial') && (lexicon.is('keys', word) || word === 'type'))
      return false;
    const alike = lexicon.terms.get(word);
    return (
      lexicon.is('traitForms', word) ||
      (family !== undefined && alike !== undefined && CATEGORIES[alike.category].family === family)
    );
  }

  /** English puts a holder in front, and `customer_email_campaign` is no address. The others may put it behind. */
  isOrganisation(word: string): boolean {
    return this.lexicon.is('organisations', word) || this.own.organisations.has(word);
  }

  private isHolderAfter(word: string): boolean {
    const { lexicon } = this;
    if (lexicon.is('purposes', word)) return true;
    // `mail_provider` and `email_client` name a service.
    if (lexicon.language === english) return lexicon.people.has(word) && word !== 'client';
    return (
      this.kindOf(word) !== undefined ||
      (['things', 'organisations', 'records'] as const).some((list) => lexicon.is(list, word))
    );
  }

  private isTheValue({ term, before }: Match): boolean {
    if (before.at(-1) === 'total' && CATEGORIES[term.category].role === 'identifier') return false;
    const isByWhom = (word: string, at: number): boolean => word === 'by' && !before[at - 1]?.endsWith('ed');
    return (
      before.at(-1) === 'to' || !before.some((word, at) => NOT_THE_VALUE.has(word) || isByWhom(word, at))
    );
  }

  private phraseOf(match: Match): Phrase {
    const { term, before, after } = match;
    const around = [...before, ...after, ...(after.join('').includes('lastfour') ? ['lastfour'] : [])];
    const isCoarse =
      term.isCoarse ||
      [...after, ...around.filter((word) => /four|masked|redacted/.test(word))].some((word) =>
        this.lexicon.is('coarse', word),
      );
    const form = around.some((word) => this.lexicon.is('hashed', word))
      ? 'hashed'
      : isCoarse
        ? 'coarse'
        : 'plain';
    const isDoubtfulAsNumber =
      term.category === 'user.contact.phone_number' &&
      !/n(umber|ummer|umero)$/.test([...match.words, ...after].join(''));
    return { category: term.category, need: term.need, form, isDoubtfulAsNumber, ...this.holderOf(match) };
  }

  private holderOf({ term, before, after }: Match): Pick<Phrase, 'holder' | 'who' | 'kind'> {
    const { lexicon } = this;
    const { family } = CATEGORIES[term.category];
    // Anything has a name and a state, so an unknown word beside one is a thing: `segment_name`, `loan_state`.
    const isCommon = term.need === 'subject' || term.need === 'address';
    const isPlain = (word: string): boolean =>
      (['connectors', 'forms', 'hashed', 'coarse'] as const).some((list) => lexicon.is(list, word)) &&
      !lexicon.is('organisations', word);
    const nearest = [...before.toReversed(), ...after.filter((word) => !this.isForm(word, term))];
    let holder: Holder | null = null;
    for (const word of nearest) {
      const kind = this.kindOf(word);
      // A client may be a company or a program, so its table decides.
      if (word === 'client' && term.category === 'user.name') return { holder };
      if (kind)
        return {
          holder: lexicon.is('staff', word) ? 'staff' : 'person',
          who: word,
          kind: kind === 'person' ? undefined : kind,
        };
      if (word === 'by' || word === 'assigned') return { holder: 'staff' };
      if (word === 'bank' && term.category.startsWith('user.financial')) continue;
      const neighbour = lexicon.terms.get(word)?.category;
      if (lexicon.is('purposes', word) || neighbour === 'user.contact.address') holder = 'purpose';
      else if (SENDERS.has(word)) holder ??= 'sender';
      else if (
        neighbour === term.category ||
        (neighbour && family && CATEGORIES[neighbour].family === family)
      )
        continue;
      else if (word === 'business' && !/^user\.(name|gov|fin|contact\.add)/.test(term.category)) continue;
      else if (
        this.isOrganisation(word) ||
        (lexicon.is('things', word) && term.category !== 'user.device.ip_address')
      )
        return { holder: 'thing' };
      else if (isCommon && holder === null && !isPlain(word) && term.category !== 'user.financial')
        return { holder: 'thing' };
    }
    return { holder };
  }

  private targetIn(all: string[]): string | null {
    const { lexicon } = this;
    const own = all.filter((word) => !lexicon.is('connectors', word) && !lexicon.is('hashed', word));
    if (lexicon.is('keys', own.at(-1))) return own.at(-2) ?? '';
    return own.length === 2 && lexicon.is('keys', own[0]) && own[0] !== 'number' ? (own[1] ?? null) : null;
  }

  private keyIn(all: string[]): Phrase | null {
    const who = this.targetIn(all) ?? undefined;
    const kind = this.kindOf(who);
    if (!kind) return null;
    return {
      ...{ category: 'user.unique_id', need: 'nothing', who, kind: kind === 'person' ? undefined : kind },
      form: all.some((word) => this.lexicon.is('hashed', word)) ? 'hashed' : 'plain',
      // `created_by_user_id` says who typed the row in.
      holder: all.some((word) => word === 'by' || this.lexicon.is('staff', word)) ? 'staff' : 'person',
    };
  }

  /** The date of an order is still when its customer did something, so these have no holder. */
  private eventIn(last: string[], matches: Match[], head: Match | undefined): Phrase | null {
    const isMoment = last.length > 1 && (last.at(-1) === 'at' || last.at(-1) === 'on');
    const found = head ?? matches.find(({ term }) => isEvent(term.category));
    const category = isMoment ? 'user.behavior' : found?.term.category;
    if (!category) return null;
    const event: Phrase = {
      category,
      need: 'person',
      form: !isMoment && found?.term.isCoarse ? 'coarse' : 'plain',
      holder: null,
    };
    if (category === 'user.payment')
      return head || (found?.words[0] === 'amount' && this.targetIn(last) === null) ? event : null;
    if (last.some((word) => HOUSEKEEPING.has(word))) return null;
    return { ...event, needsDateType: !isMoment && !head, isDoubtfulAsNumber: head?.words[0] === 'time' };
  }
}
