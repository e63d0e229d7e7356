import { singular, squash, wordSet, wordsOf } from '@/engine/base/words';
import { pathOf } from '@/engine/catalog/asset-summary';
import type { Asset } from '@/engine/catalog/types';

/** Words that say how data is served, or how far along it is, and nothing of what it is. */
export const SERVING_WORDS = wordSet(
  'batch cdc historical history inference live offline online realtime replica rt serve serving stream streaming train training',
);
const LAYER_WORDS = wordSet('data dim fact fct int raw src stg table tbl');

/**
 * Whether two root tables, which have a column of one name, hold the same data. Serving usually reads a stream or a
 * replica of what training reads, so they are taken to, unless they lie side by side and have nothing in common.
 */
export function kinshipOf(a: Asset, b: Asset): 'same' | 'different' | 'unsure' {
  if (a.urn === b.urn || a.platform !== b.platform || pathOf(a).join() !== pathOf(b).join()) return 'same';
  const [ours = [], theirs = []] = [a, b].map(({ name }) =>
    wordsOf(name)
      .filter((word) => !LAYER_WORDS.has(word))
      .map(singular),
  );
  if (
    [...ours, ...theirs].some((word) => SERVING_WORDS.has(word)) ||
    ours.some((word) => theirs.includes(word))
  )
    return 'same';
  const names = new Set(a.columns.map(({ name }) => squash(name)));
  const shared = b.columns.filter(({ name }) => names.has(squash(name)));
  return shared.length === Math.min(a.columns.length, b.columns.length) ? 'unsure' : 'different';
}
