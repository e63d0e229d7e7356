// Control characters, and the marks that reorder text.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Catalog text must not move the cursor, recolour the terminal or start a line of its own. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => (/\s/.test(char) ? ' ' : '\ufffd'));
}
