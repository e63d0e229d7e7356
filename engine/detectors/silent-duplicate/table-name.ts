import { memoize, unique } from '@/engine/base/collections';
import { indexOfPhrase, singular, wordsOf } from '@/engine/base/words';
import { lastSeparatorIn } from '@/engine/catalog/aspects/urn';
import type { Asset } from '@/engine/catalog/types';
import { COPY_WORDS, NEUTRAL_WORDS, PLACE_WORDS, SYNONYMS, VARIANT_WORDS } from './vocabulary';

/** A table, with what its name says. */
export interface NamedTable {
  asset: Asset;
  /** Its platform and schema. */
  home: string;
  /** The sorted words that say what it is about. `customers` and `dim_customer_v2` have the same. */
  stem: string[];
  /** Its environment, shard, grain, measure and region. Only tables that agree in it can be duplicates. */
  variant: string;
  isNamedAsCopy: boolean;
}

const isNumber = (word: string): boolean => /^\d/.test(word);
const singularWords = (text: string): string[] => wordsOf(text).map(singular);

export function createNameReader(variantWords: readonly string[]): (asset: Asset) => NamedTable {
  const phrases = variantWords.map(singularWords);
  const ownMarks = (words: string[]): string[] =>
    phrases.filter((phrase) => indexOfPhrase(words, phrase) !== -1).map((phrase) => phrase.join('_'));
  const marksOfPath = memoize((path: string): string[] => {
    const words = singularWords(path);
    const isShard = (word: string, at: number): boolean =>
      isNumber(word) && (/^(19|20)\d\d/.test(word) || /^(shard|tenant|pr|part)$/.test(words[at - 1] ?? ''));
    // dbt builds each developer's copy of a project into a schema of their own.
    const developer = /(?:^|\.)dbt_(?!prod)([^.]+)$/i.exec(path)?.slice(1) ?? [];
    return [
      ...developer,
      ...words.filter((word, at) => PLACE_WORDS.has(word) || isShard(word, at)),
      ...ownMarks(words),
    ];
  });

  return (asset) => {
    const { qualifiedName, platform, environment } = asset;
    const end = lastSeparatorIn(qualifiedName, platform);
    const path = qualifiedName.slice(0, Math.max(end, 0));
    const words = singularWords(qualifiedName.slice(end + 1)).map((word) => SYNONYMS.get(word) ?? word);
    const isCopyNumber = (at: number): boolean =>
      numbersACopy(words, at) || (at === words.length - 1 && /[a-z]2$/i.test(qualifiedName));
    const isMark = (word: string, at: number): boolean =>
      PLACE_WORDS.has(word) ||
      VARIANT_WORDS.has(word) ||
      // `revenue_by_product` is another grain, and `new_customers` a subset.
      /^(by|per)$/.test(words[at - 1] ?? '') ||
      (word === 'new' && at === 0) ||
      (isNumber(word) && !isCopyNumber(at));
    // Numbers keep their order: 2024_01_02 is not 2024_02_01.
    const marks = words.filter(isMark);
    const labels = unique([
      ...marks.filter((mark) => !isNumber(mark)),
      ...ownMarks(words),
      ...marksOfPath(path),
    ]);
    return {
      asset,
      home: `${platform} ${path.toLowerCase()}`,
      stem: unique(
        words.filter((word) => !COPY_WORDS.has(word) && !NEUTRAL_WORDS.has(word) && !isNumber(word)),
      ).sort(),
      variant: [environment, ...labels.sort(), ...marks.filter(isNumber)].join(' '),
      isNamedAsCopy: words.some((word, at) => COPY_WORDS.has(word) || (isNumber(word) && isCopyNumber(at))),
    };
  };
}

/** The number in `orders_v2` or `orders_backup_2024_01` tells copies apart. In `orders_export_2024` it tells rows apart. */
function numbersACopy(words: readonly string[], at: number): boolean {
  const before = words.findLastIndex((word, index) => index < at && !isNumber(word));
  const word = words[before] ?? '';
  if (/^(v|ver|version)$/.test(word)) return before === at - 1;
  return COPY_WORDS.has(word) && !/^(export|extract)$/.test(word);
}
