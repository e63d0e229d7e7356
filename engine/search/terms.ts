import { stemmer } from 'stemmer';
import { memoizeSome } from '@/engine/base/collections';
import { wordSet, wordsOf } from '@/engine/base/words';
import { english } from '@/engine/privacy/languages/english';
import { spellingsOf } from '@/engine/privacy/names/spelling';

const STOP_WORDS = wordSet('a an and by for from in of on the to with');
const ABBREVIATIONS = new Map(
  [...wordSet(english.abbreviations)].map((pair) => pair.split('=') as [string, string]),
);
const MIN_TAIL_LENGTH = 4;
/** A longer word is a hash or the like, and its tails would only swell the index. */
const MAX_WORD_LENGTH = 40;

/** The words of each run of text between spaces and dots, without possessives. */
function phrasesOf(text: string): string[][] {
  return text
    .normalize()
    .replace(/['’]s\b/gi, '')
    .split(/[\s.]+/)
    .map(wordsOf);
}

const isWord = (word: string | undefined): word is string => word !== undefined && !/^\d/.test(word);

/** The words that a result must have. "The customer's e-mail" asks for customer and email. */
export function keywordsOf(text: string): string[] {
  const words = phrasesOf(text).flatMap((phrase) => {
    const [first, second, ...rest] = phrase;
    return isWord(first) && first.length === 1 && isWord(second) ? [first + second, ...rest] : phrase;
  });
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return (telling.length > 0 ? telling : words).map((word) => spellingsOf(word)[0] ?? word);
}

/** The words that find a text. Neighbours are also joined, so that "firstname" finds `first_name`. */
export function termsOf(text: string): string[] {
  return phrasesOf(text)
    .flatMap((phrase) => [
      ...phrase,
      ...phrase.flatMap((word, at) => (isWord(word) && isWord(phrase[at + 1]) ? word + phrase[at + 1] : [])),
      ...(phrase.length > 2 && phrase.every(isWord) ? [phrase.join('')] : []),
    ])
    .flatMap(spellingsOf);
}

/** What the forms of a word share: `cust`, `customer` and `customers` have one stem. */
export const stemOf = memoizeSome((word) => stemmer(ABBREVIATIONS.get(word) ?? word), 50_000);

/** The ends of a name's words, so that "email" finds `contactemail`. */
export function tailsOf(name: string): string[] {
  return wordsOf(name)
    .filter((word) => word.length <= MAX_WORD_LENGTH)
    .flatMap((word) => {
      // In a script with no spaces, such as Chinese, one letter can be a word.
      const shortest = /\p{Lo}/u.test(word) ? 1 : MIN_TAIL_LENGTH;
      return Array.from({ length: word.length - shortest }, (_, at) => word.slice(at + 1));
    })
    .flatMap(spellingsOf);
}
