import { wordSet, wordsOf } from '@/engine/base/words';
import type { Label } from '@/engine/catalog/types';
import type { LabelChoice } from '@/engine/findings/fix';
import { CATEGORIES, CATEGORY_KEYS, type Category } from '@/engine/policy/categories';
import type { ColumnReader } from '@/engine/privacy/column-reader';
import { newTag } from './personal-label';

const FILLERS = wordSet('data info information of personal pii sensitive');

/**
 * Chooses the label that says which class a column is: one that the catalog has, or else a tag to create.
 * `known` has the most used first.
 */
export function createClassLabeller(
  known: readonly Label[],
  { labels, names }: Pick<ColumnReader, 'labels' | 'names'>,
): (category: Category, column: string, held: readonly Label[]) => LabelChoice | null {
  const candidates = known
    .filter((label) => labels.meaningOf(label) !== 'not-personal')
    .map((label) => {
      const leaf = label.name.split(/[:/]/).at(-1) ?? '';
      const phrase = labels.meaningOf(label) === null ? null : names.parse(leaf);
      // "Employee Email" and "Hashed Email" say more than the class, and that may be false of this column.
      const isPlain = phrase?.form === 'plain' && !phrase.kind && (phrase.holder ?? 'person') === 'person';
      return { label, leaf, words: tellingWords(leaf), category: isPlain ? phrase.category : null };
    });

  return (category, column, held) => {
    const [usual] = CATEGORIES[category].labels ?? [];
    if (!usual) return null;
    const [ownWords, usualWords] = [tellingWords(column), tellingWords(usual)];
    const fitting = candidates.filter((one) => one.category === category || one.leaf === category);
    const found =
      fitting.find(({ label }) => held.some(({ urn }) => urn === label.urn)) ??
      fitting.find(({ words }) => words.every((word) => ownWords.includes(word))) ??
      fitting.find(({ leaf }) => leaf === category || !isBroad(category)) ??
      candidates.find(({ words }) => words.join() === usualWords.join());
    return found?.label ?? newTag(usual);
  };
}

function tellingWords(name: string): string[] {
  return wordsOf(name).filter((word) => !FILLERS.has(word));
}

/** A diagnosis and a disability are both health data, and the label of one is wrong on the other. */
function isBroad(category: Category): boolean {
  return (
    CATEGORIES[category].role === 'sensitive' && CATEGORY_KEYS.some((key) => key.startsWith(`${category}.`))
  );
}
