import { memoize } from '@/engine/base/collections';
import { indexOfPhrase, wordsOf } from '@/engine/base/words';
import type { Asset } from './types';

/** Gives the index of an asset's most important tier, or the number of tiers if it is in none. */
export function createTierReader(tiers: readonly { labels: readonly string[] }[]): (asset: Asset) => number {
  const tierPhrases = tiers.map(({ labels }) => labels.map(wordsOf));
  const tierOfText = memoize((text: string): number => {
    const words = wordsOf(text);
    const index = tierPhrases.findIndex((phrases) =>
      phrases.some((phrase) => indexOfPhrase(words, phrase) !== -1),
    );
    return index === -1 ? tiers.length : index;
  });
  return memoize((asset: Asset): number => Math.min(tiers.length, ...tierTextsOf(asset).map(tierOfText)));
}

function tierTextsOf({ labels, properties, customProperties }: Asset): string[] {
  const pairs = [
    ...properties.flatMap(({ name, values }) => values.map((value) => [name, value])),
    ...Object.entries(customProperties),
  ];
  return [
    ...labels.map(({ name }) => name),
    ...pairs
      .filter(([name, value]) => /tier|critical/i.test(String(name)) && !/^(false|no)$/i.test(String(value)))
      .map((pair) => pair.join(' ')),
  ];
}
