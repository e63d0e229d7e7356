const WORD = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+|\d+/gu;
const SNAKE_CASE = /^[a-z\d_]*$/;
const PLAIN_WORD = /[a-z]+|\d+/g;

/** Splits snake, camel, upper-case and spaced names alike: `custEmail2` is cust, email, 2. */
export function wordsOf(name: string): string[] {
  // Nearly every name is in snake case, which needs no Unicode tables and no lowering.
  if (SNAKE_CASE.test(name)) return name.match(PLAIN_WORD) ?? [];
  return (name.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** A name with its spelling removed, so that `First Name` equals `first_name`. */
export function squash(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}

export function singular(word: string): string {
  if (!word.endsWith('s')) return word;
  if (word.endsWith('ies')) return `${word.slice(0, -3)}y`;
  if (/(ss|ch|sh|x)es$/.test(word)) return word.slice(0, -2);
  return /[^su]s$/.test(word) ? word.slice(0, -1) : word;
}

/** Where a phrase starts in a list of words, or -1. */
export function indexOfPhrase(words: readonly string[], phrase: readonly string[]): number {
  if (phrase.length === 0) return -1;
  return words.findIndex((_, start) => phrase.every((word, offset) => words[start + offset] === word));
}

export function wordSet(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}
