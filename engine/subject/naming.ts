import { memoize } from '@/engine/base/collections';
import type { Asset, Column } from '@/engine/catalog/types';
import type { PersonKind } from '@/engine/policy/categories';
import type { NameReader } from '@/engine/privacy/names/name-reader';
import type { TableContext } from '@/engine/privacy/names/table-reader';

/** A kind of person. `staff` is a doctor or an agent, and `person` is what a word like `user` leaves open. */
export type Kind = PersonKind | 'staff' | 'person';

/** Unlike `spouse` or `recipient`, these give their person no part beside the row's own. */
const PLAIN_PEOPLE = new Set(['user', 'person', 'member', 'individual']);
const FILLERS = new Set(['raw', 'of', 'clean', 'normalized', 'normalised', 'surrogate']);

/** A tenant rents a flat, or is one of the organisations that share a database. */
export const MAY_BE_ORGANISATION: ReadonlySet<string> = new Set(['tenant']);

export function isWorker(kind: Kind): boolean {
  return kind === 'employee' || kind === 'staff';
}

/** Whether nobody of one kind is meant by the other. A member may be a customer, but is no employee. */
export function areOtherPeople(a: Kind, b: Kind): boolean {
  if (isWorker(a) || isWorker(b)) return isWorker(a) !== isWorker(b);
  return a !== b && a !== 'person' && b !== 'person';
}

/** Reads what the names of keys and tables say about whose rows are. */
export class Naming {
  constructor(private readonly names: NameReader<Asset>) {}

  tableOf(asset: Asset): TableContext {
    return this.names.ownContextOf(asset);
  }

  /** What a name says besides that it is a key or an identifier: `referred by` for `referred_by_id`. */
  readonly wordsOf = memoize(({ name, asset }: Column): readonly string[] => {
    const { parser } = this.tableOf(asset);
    const { lexicon } = parser;
    const isIdentifier = (parser.parse(name)?.category ?? 'user.unique_id') !== 'user.unique_id';
    const words = lexicon.wordsOf(name);
    const isTerm = lexicon.terms.has(words.join('')) && !words.some((word) => parser.kindOf(word));
    if (isIdentifier && isTerm) return [];
    return words.filter(
      (word) =>
        !(lexicon.is('keys', word) || lexicon.is('hashed', word) || FILLERS.has(word)) &&
        !(isIdentifier && lexicon.terms.has(word)),
    );
  });

  kindOfWord(asset: Asset, word: string | undefined): Kind | undefined {
    const { parser } = this.tableOf(asset);
    return parser.lexicon.is('staff', word) ? 'staff' : parser.kindOf(word);
  }

  /** The kinds of people that a table is named after. */
  kindsOf(asset: Asset): Kind[] {
    return this.tableOf(asset).words.flatMap((word) => this.kindOfWord(asset, word) ?? []);
  }

  /** Whether each row is a person, by the table's name. */
  listsPeople(asset: Asset): boolean {
    return this.kindOfWord(asset, this.tableOf(asset).head) !== undefined;
  }

  /** Whether a word is another for somebody of this kind, as `client` is for a customer. */
  isSynonym(asset: Asset, word: string, kind: Kind): boolean {
    const own = this.kindOfWord(asset, word);
    return (
      PLAIN_PEOPLE.has(word) ||
      // A ticket is its requester's, but a purchase order stays the employer's.
      (word === 'requester' && !isWorker(kind)) ||
      word === kind ||
      (own === kind && own !== 'person' && own !== 'staff') ||
      (kind === 'person' && word === own && !isWorker(own))
    );
  }

  mayBeOrganisation(column: Column): boolean {
    return MAY_BE_ORGANISATION.has(this.targetOf(column) ?? '');
  }

  /** Such as `Revenue by Month`. */
  namesTotal({ name, asset }: Column): boolean {
    const { lexicon } = this.tableOf(asset).parser;
    return lexicon.wordsOf(name).some((word) => lexicon.is('totals', word));
  }

  /** What a key's name says that it numbers: `order` for `order_id`, and '' for a bare `id`. */
  targetOf({ name, asset }: Column): string | null {
    return this.tableOf(asset).parser.targetOf(name);
  }

  /** Whether the name is that of its own table's key: `id`, or `order_id` in `orders`. */
  isOwnKey(column: Column): boolean {
    const { head, words } = this.tableOf(column.asset);
    const own = this.wordsOf(column);
    const target = this.targetOf(column);
    return target === '' || (target === head && own.every((word) => words.includes(word)));
  }
}
