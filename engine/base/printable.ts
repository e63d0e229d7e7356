// Control characters, and the marks that reorder text.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
/** The same and the direction marks, but for the tabs and line ends that lay a whole document out. */
const UNSAFE_IN_OUTPUT = /[^\P{Cc}\t\n\r]|\r(?!\n)|[\p{Bidi_Control}\u2028\u2029]/gu;

/** Catalog text must not move the cursor, recolour the terminal or start a line of its own. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => (/\s/.test(char) ? ' ' : '\ufffd'));
}

/** Writes each as `\u001b`, which a person can read, and which means the same within a string of JSON. */
export function escapeControls(output: string): string {
  return output.replace(UNSAFE_IN_OUTPUT, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
