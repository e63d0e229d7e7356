import { memoize } from '@/engine/base/collections';
import { indexOfPhrase, wordSet, wordsOf } from '@/engine/base/words';
import type { Label } from '@/engine/catalog/types';
import { CATEGORIES, CATEGORY_KEYS } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import type { NameReader } from './names/name-reader';

/**
 * `classified` is a label such as Sensitive or Name: somebody has looked at the column,
 * but the label does not say that its copies are personal.
 */
export const LABEL_MEANINGS = ['personal', 'not-personal', 'classified'] as const;
export type LabelMeaning = (typeof LABEL_MEANINGS)[number];

export interface LabelReading {
  label: Label;
  meaning: LabelMeaning;
}

const NEGATIONS_BEFORE = wordSet('no non not without');
const NEGATIONS_AFTER = wordSet('exempt false free no none');
const UNDECIDED = wordSet('candidate maybe needs pending possible potential suspected unknown unreviewed');
const CLASSIFICATION = /\bsensitive\b|\bpersonal$/;
// dbt's `meta` arrives as `key:value`, and most of it says where to read on or what to call the column.
const LINK = /:\s*\//;
const CAPTION = /(?:^|[:_ ])(?:alias|comment|description|docs?|label|name|note|source|title)(?:_\w+)?:/i;

/** Those that a proposal adds. */
const CLASS_LABELS = new Set(
  Object.values(CATEGORIES).flatMap(({ labels = [] }) => labels.map((name) => name.toLowerCase())),
);

/** A decision that a column is personal outranks one that it is not. */
const PRECEDENCE: LabelMeaning[] = ['personal', 'not-personal', 'classified'];

/** Reads the organisation's own tags and terms by their names, since their URNs may be UUIDs. */
export class LabelReader {
  private readonly personal: string[][];
  private readonly notPersonal: string[][];

  constructor(
    { labels, notPersonalLabels }: Policy['pii'],
    private readonly names: Pick<NameReader, 'parse'>,
  ) {
    this.personal = labels.map(wordsOf);
    this.notPersonal = notPersonalLabels.map(wordsOf);
  }

  read(labels: readonly Label[]): LabelReading | null {
    if (labels.length === 0) return null;
    for (const meaning of PRECEDENCE) {
      const label = labels.find((candidate) => this.meaningOf(candidate) === meaning);
      if (label) return { label, meaning };
    }
    return null;
  }

  readonly meaningOf = memoize((label: Label): LabelMeaning | null => {
    if (LINK.test(label.name)) return null;
    const stated = [label.name, ...label.broader].map((name) => this.readName(name)).find(Boolean);
    if (stated) return stated;
    if (CAPTION.test(label.name)) return null;
    const own = label.name.split(/[:/]/).at(-1) ?? '';
    if (CATEGORY_KEYS.some((key) => key === own && key !== 'user')) return 'personal';
    const phrase = this.names.parse(own);
    // "Email" also names a channel and "Name" anything, but "Email Address" names personal data.
    if (phrase && CATEGORIES[phrase.category].harm && phrase.holder !== 'thing') {
      const isPlain =
        wordsOf(label.name).length > 1 &&
        !phrase.category.startsWith('user.name') &&
        phrase.need !== 'mention';
      return isPlain ? 'personal' : 'classified';
    }
    if (CLASS_LABELS.has(label.name.toLowerCase())) return 'personal';
    return CLASSIFICATION.test(wordsOf(label.name).join(' ')) ? 'classified' : null;
  });

  private readName(name: string): LabelMeaning | null {
    const words = wordsOf(name.replace(/\b(non|not|no)(pii|phi)\b/i, '$1 $2'));
    if (this.notPersonal.some((phrase) => indexOfPhrase(words, phrase) !== -1)) return 'not-personal';
    const phrase = this.personal.find((candidate) => indexOfPhrase(words, candidate) !== -1);
    if (!phrase || words.some((word) => UNDECIDED.has(word))) return null;
    const at = indexOfPhrase(words, phrase);
    const isNegated =
      words.slice(Math.max(0, at - 2), at).some((word) => NEGATIONS_BEFORE.has(word)) ||
      (at + phrase.length < words.length && NEGATIONS_AFTER.has(words.at(-1) ?? ''));
    return isNegated ? 'not-personal' : 'personal';
  }
}
