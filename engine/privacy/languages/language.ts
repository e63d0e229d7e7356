import type { Category, PersonKind } from '@/engine/policy/categories';

/** What must hold before a name counts as personal data. */
export type Need =
  /** A person in the table. Any mention then gives it away, even in a flag, a count or a date: `is_pregnant`. */
  | 'mention'
  /** Nothing, since only people have one. */
  | 'nothing'
  /** It must not belong to a thing, since warehouses and help desks have one too. */
  | 'no-thing'
  | 'person'
  /** The name says whose it is, or the table is a list of people. */
  | 'subject'
  | 'patient'
  /** Other parts of an address beside it. */
  | 'address'
  /** A table of tickets or messages, in which people write. */
  | 'message'
  /** Other bank details beside it. */
  | 'bank';

/**
 * The words of one language. Each list is separated by spaces, in the singular, with `_` inside a phrase.
 * Accents may be there or not. A `~` after a term marks a coarser form, as a birth year is. A `?` after a word
 * means that it is something else in English, so it counts only in a table that is named in this language.
 */
export interface Language {
  name: string;
  terms: [Category, Need, string][];
  people: Partial<Record<PersonKind | 'person', string>>;
  /** People who look after a row without being its subject. */
  staff: string;
  /** Places and bodies, which have an address, a phone and a mailbox of their own. */
  organisations: string;
  /** Other nouns that have a name without being a person. */
  things: string;
  /** What one person does or has, so that its key leads to them. */
  records: string;
  /** What an address or a number is for: `billing`, `home`. */
  purposes: string;
  keys: string;
  /** Words that leave any term as it is: `email_raw`. */
  forms: string;
  /** Words that leave a trait as it is, but not an identifier: `gender_type`, and not `phone_type`. */
  traitForms: string;
  /** Names that take their meaning from their table, as `code` does in `diagnoses`. */
  generic: string;
  /** After a term, these make the name a fact about it: `passport_expiry`. */
  aspects: string;
  coarse: string;
  hashed: string;
  /** At the start of a name, these make it a flag or a measure. */
  measures: string;
  /** Words that are skipped in a phrase, and that open a clause after it. */
  connectors: string;
  /** Words that leave a table's subject as it is: `customer_details`. */
  tableWords: string;
  /** A table with one of these in its name holds totals. */
  totals: string;
  /** Each is `short=long`. */
  abbreviations: string;
  /** Other words that tables are full of. They mean nothing here, but show that a name could be read. */
  common: string;
}
