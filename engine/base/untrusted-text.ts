// Catalog text ends up in files that people open and run, so none of it may become code or markup there.

/** No line break, control character or override of the text's direction. */
export function oneLine(text: string): string {
  return text.toWellFormed().replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]+/gu, ' ');
}

/** A Markdown code span, inside which nothing is markup, a link or a mention. */
export function code(text: string): string {
  const line = oneLine(text);
  const longestRun = (line.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length), 0);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun === 0 ? `${fence}${line || ' '}${fence}` : `${fence} ${line} ${fence}`;
}

/** One argument of a command that a person may paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** dbt renders Jinja inside comments, and some clients split a script at any semicolon. */
export function sqlComment(text: string): string {
  return `-- ${oneLine(text)
    .replace(/\{(?=[{%#])/g, '{ ')
    .replaceAll(';', ',')
    .replace(/\\+$/, '')}`.trimEnd();
}

export function fileName(words: readonly string[], extension: string): string {
  const stem = words
    .join('-')
    .toLowerCase()
    .replace(/[^a-z0-9_]+/g, '-')
    .slice(0, 80);
  return `${stem.replace(/^-|-$/g, '')}.${extension}`;
}

/** Catalog text stays text: no markup, HTML, link or mention of somebody. */
export function escapeMarkdown(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]|~#!$]/g, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/@|:(?=\/\/)|(?<=\bwww)(?=\.)/gi, '$&&#8203;')
    .replace(/^([-+]|\d+(?=[.)]))/, '&#8203;$1');
}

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
