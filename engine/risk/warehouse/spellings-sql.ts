import { unique } from '@/engine/base/collections';
import { BLANK_WORDS } from '@/engine/risk/columns/blanks';
import { PLAIN_LETTERS, SYNONYMS } from '@/engine/risk/table/spellings';
import { dialectNamed } from '@/engine/sql/dialects';
import { quote, type Source, typeName } from './dialect';

// `mergeSecrets` and `mergePeople`, in SQL. Two spellings of one value would pass for two secrets or two people,
// and make a group look safer than it is. The warehouses' suite holds the two versions together.
// The patterns have no look-around, back-reference, Unicode class or escape in brackets, which the engines do not share.

/** A pattern of one character stands for itself. */
type Replacement = readonly [pattern: string, by: string];

const SPACE = '(\\s|[\u00a0\u2000-\u200b\u202f\u3000\ufeff])';
const PUNCTUATION = '\\[|\\]|[!-#%-*,-/:;?@_{}¡§«\u00ad¶·»¿\u200c-\u2064、。「-】]';
const ACCENT = '[\u0300-\u036f]';
const SYMBOL = '[$+<=>^`|~]';
const CURRENCY = '[$€£¥₹]';
const GAP = `${SPACE}*`;
/** A space or an apostrophe, which goes by its neighbours because dialects escape it differently. */
const THOUSANDS = '%-( \u00a0\u202f';
/** Stands for the sign in `A-` while punctuation is taken out. */
const MINUS = '~';

const BLANKS = unique(
  [...BLANK_WORDS].flatMap((word) => [word, word.normalize('NFD').replace(/\p{M}/gu, '')]),
);

/** Leaves nothing of a blank. A dump writes null as \N. */
const TO_WORDS: Replacement[] = [
  [`-${GAP}$`, MINUS],
  ['\\', '/'],
  [`^${GAP}/n${GAP}$|${SPACE}|${PUNCTUATION}|${ACCENT}`, ''],
  [`^(${SYMBOL}*(${BLANKS.join('|')})${SYMBOL}*|${MINUS})$`, ''],
];
const TO_ONE_SPELLING: Replacement[] = [
  ...Object.entries(SYNONYMS).map(([value, words]): Replacement => [`^(${words.join('|')})$`, value]),
  ...Object.entries(PLAIN_LETTERS),
  // German writes an umlaut with an e. Accents are still there where only the collation ignores them.
  ['[aà-å][eè-ë]', 'a'],
  ['[oò-ö][eè-ë]', 'o'],
  ['[uù-ü][eè-ë]', 'u'],
];

/** Without regular expressions each mark takes a REPLACE, and the guard's parser reads only so many in each other. */
const COMMON_MARKS = [...' .,;-/_?*#()'];
const CONTROL_CODES = [9, 10, 13];

/** A sensitive column's value, with one spelling for each and null for a blank. */
export function secretSql(source: Source, grammar: string): string {
  if (!source.isText) return quote(source.name, grammar);
  const { writing } = dialectNamed(grammar);
  const text = lowered(source, grammar);
  if (!writing.replaceMatches) return unlessCommonBlank(text, withoutCommonMarks(text, grammar), grammar);
  const words = replaced(writing.withoutAccents(text), [...TO_WORDS, ...TO_ONE_SPELLING], grammar);
  const numbers = [numberCase(text, '.', ',', grammar), numberCase(text, ',', '.', grammar)];
  return `CASE ${numbers.join(' ')} ELSE NULLIF(${words}, '') END`;
}

/** Who a row is about: `P7` and `p7 ` are one person, as are `007` and `7`, and a blank is nobody. */
export function personSql(source: Source, grammar: string): string {
  if (!source.isText) return quote(source.name, grammar);
  const { writing } = dialectNamed(grammar);
  const text = lowered(source, grammar);
  if (!writing.replaceMatches) return unlessCommonBlank(text, `TRIM(${text})`, grammar);
  const unpadded: Replacement = [`^${SPACE}+|${SPACE}+$`, ''];
  // The cast drops MySQL's collation, which would clash with the other branch's.
  const number = `CAST(${replaced(text, [unpadded, ['^0+|[.]0$', '']], grammar)} AS ${writing.textType})`;
  // A name may be a key, and few engines can tell that two ways to encode an accent are one.
  const name = replaced(writing.withoutAccents(text), [unpadded, [ACCENT, '']], grammar);
  return [
    `CASE WHEN ${replaced(text, TO_WORDS, grammar)} = '' THEN NULL`,
    `WHEN ${matches(text, `^${GAP}[0-9]+([.]0)?${GAP}$`, grammar)} THEN ${number}`,
    `ELSE ${name} END`,
  ].join(' ');
}

/** Lowered first, since under a binary collation Postgres lowers only ASCII. */
function lowered({ name }: Source, grammar: string): string {
  const { exactText, textType } = dialectNamed(grammar).writing;
  return exactText(`LOWER(CAST(${quote(name, grammar)} AS ${textType}))`);
}

/** `$1,500.50` is `1500.5`. The pattern admits only what the cast can take. */
function numberCase(text: string, point: string, separator: string, grammar: string): string {
  const whole = `([0-9]{1,18}|[1-9][0-9]{0,2}([${separator}${THOUSANDS}][0-9]{3}){1,5})`;
  const fraction = `[${point}][0-9]{1,9}`;
  const sign = `(-|[+]|${CURRENCY}-)?${CURRENCY}? ?`;
  const unit = `(%|${CURRENCY}|[a-z]{1,5})?`;
  const figure = `^${GAP}${sign}(${whole}(${fraction})?|${fraction})${GAP}${unit}${GAP}$`;
  const digits = `REPLACE(${replaced(text, [[`[^0-9${point}-]`, '']], grammar)}, ',', '.')`;
  const number = `CAST(CAST(${digits} AS ${typeName('decimal', grammar)}) AS ${typeName('text', grammar)})`;
  return `WHEN ${matches(text, figure, grammar)} THEN ${replaced(number, [['[.]0*$', '']], grammar)}`;
}

function matches(text: string, pattern: string, grammar: string): string {
  return `${replaced(text, [[pattern, '']], grammar)} <> ${text}`;
}

function replaced(text: string, replacements: readonly Replacement[], grammar: string): string {
  const { replaceMatches } = dialectNamed(grammar).writing;
  return replacements.reduce((sql, [pattern, by]) => {
    const parts = [sql, literalOf(pattern, grammar), literalOf(by, grammar)] as const;
    return replaceMatches && pattern.length > 1 ? replaceMatches(...parts) : `REPLACE(${parts.join(', ')})`;
  }, text);
}

function literalOf(text: string, grammar: string): string {
  const { text: rules, writing } = dialectNamed(grammar);
  // The guard's parser would take it for an escape in Athena.
  if (text === '\\') return `${writing.character}(92)`;
  return `'${rules.hasBackslashEscapes ? text.replaceAll('\\', '\\\\') : text}'`;
}

function withoutCommonMarks(text: string, grammar: string): string {
  const { character } = dialectNamed(grammar).writing;
  return [
    ...CONTROL_CODES.map((code) => `${character}(${code})`),
    ...['\u00a0', ...COMMON_MARKS].map((mark) => literalOf(mark, grammar)),
  ].reduce((sql, part) => `REPLACE(${sql}, ${part}, '')`, text);
}

function unlessCommonBlank(text: string, value: string, grammar: string): string {
  const blanks = ['', '–', '—', '\\n', ...BLANKS].map((blank) => literalOf(blank, grammar));
  return `CASE WHEN ${withoutCommonMarks(text, grammar)} IN (${blanks.join(', ')}) THEN NULL ELSE ${value} END`;
}
