import { memoize } from '@/engine/base/collections';
import { wordsOf } from '@/engine/base/words';

/** A name's words, in lower case, without accents or numbers. A number changes no meaning, but for `last4`. */
export function plainWordsOf(name: string): string[] {
  return wordsOf(withoutAccents(name).replace(/(last)[_ -]?4(?:[_ ]?digits)?/gi, '$1_four_')).filter(
    (word) => !/^\d/.test(word),
  );
}

/** Remembers an answer for each name. `diagnosis_1` to `diagnosis_25` are read once. */
export function oncePerName<Answer>(read: (name: string) => Answer): (name: string) => Answer {
  const readSpelling = memoize(read);
  return memoize((name: string) => readSpelling(withoutNumbers(name)));
}

export function withoutNumbers(name: string): string {
  return name.replace(/(?<!last[_ -]?)\d+/gi, '0');
}

/** German also writes an umlaut as two letters. */
export function spellingsOf(word: string): string[] {
  const plain = withoutAccents(word);
  return /[äöü]/.test(word) ? [plain, withoutAccents(word.replace(/[äöü]/g, '$&e'))] : [plain];
}

function withoutAccents(text: string): string {
  return /^[ -~]*$/.test(text) ? text : text.normalize('NFD').replace(/\p{M}/gu, '').replaceAll('ß', 'ss');
}
