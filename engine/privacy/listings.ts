import { indexOfPhrase, singular, squash, wordSet, wordsOf } from '@/engine/base/words';
import type { Asset } from '@/engine/catalog/types';
import { CATEGORIES, isEvent } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { isRecordKey } from './keys';
import type { NameReader } from './names/name-reader';

/**
 * What a table with no person in it lists. A `lookup` holds the values that a person's fact can take,
 * `things` have facts of their own, and `records` are what people do, with the person one join away.
 */
export type Listing = 'lookup' | 'things' | 'records' | 'unknown';

const LOOKUP_WORDS = wordSet(`
  calendar census code codeset crosswalk geo geography hierarchy lkp lookup map mapping nation rate ref reference
  taxonomy terminology xref`);

const THING_KEY = /^(sku|(product|item|article|warehouse|store)(id|key))$/;

export function createListingReader(
  names: NameReader<Asset>,
  { lookupTables }: Policy['privacy'],
): (asset: Asset) => Listing {
  const phrases = lookupTables.map((phrase) => wordsOf(phrase).map(singular));
  return (asset) => {
    const words = wordsOf(asset.name).map(singular);
    if (phrases.some((phrase) => indexOfPhrase(words, phrase) !== -1)) return 'lookup';
    const { subject, parser, phrases: named } = names.tableOf(asset);
    if (subject === 'organisations') return 'things';
    if (subject !== 'things' && asset.columns.some((column) => isRecordKey(names, column))) return 'records';
    // As a list of postcodes or of diagnoses is.
    const own = parser.parse(asset.name);
    const isNamedAfterTrait =
      own && own.holder !== 'thing' && !isEvent(own.category) && CATEGORIES[own.category].family;
    if (asset.subtype === 'Seed' || words.some((word) => LOOKUP_WORDS.has(word)) || isNamedAfterTrait)
      return 'lookup';
    const hasBirthDate = named.some((phrase) => phrase?.category === 'user.demographic.date_of_birth');
    const isKeyedByThing = THING_KEY.test(squash(asset.columns[0]?.name ?? '')) && !hasBirthDate;
    return subject === 'things' || isKeyedByThing ? 'things' : 'unknown';
  };
}
