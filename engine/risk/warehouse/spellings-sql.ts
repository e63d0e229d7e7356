import { unique } from '@/engine/base/collections';
import { BLANK_WORDS } from '@/engine/risk/columns/blanks';
import { SYNONYMS } from '@/engine/risk/table/spellings';
import { dialectNamed } from '@/engine/sql/dialects';
import { characterClasses } from './character-classes';
import { quote, type Source, typeName } from './dialect';

// `mergeSecrets` and `mergePeople`, in SQL. Two spellings of one value would pass for two secrets or two people,
// and make a group look safer than it is. The warehouses' suite holds the two versions together.
// The patterns have no look-around, back-reference or escape, which the engines do not share.

/** A pattern of one character stands for itself. */
type Replacement = readonly [pattern: string, by: string];

/** Some engines take quadratic time over a long text, and cannot be stopped meanwhile. */
const MAX_LENGTH = 255;
const ACCENT = '[\u0300-\u036f]';
/** Or a square bracket: all that lies between `Z` and `^`. */
const BACKSLASH = '[^ -Z^-\u{10fffd}]';
const SYMBOL = '[$+<=>^`|~]';
/** A space or an apostrophe, which goes by its neighbours because dialects escape it differently. */
const THOUSANDS = '%-( \u00a0\u202f';
/** Stands for the sign in `A-` while punctuation is taken out. */
const MINUS = '~';

const BLANKS = unique(
  [...BLANK_WORDS].flatMap((word) => [word, word.normalize('NFD').replace(/\p{M}/gu, '')]),
);

const TO_ONE_SPELLING: Replacement[] = [
  ...Object.entries(SYNONYMS).map(([value, words]): Replacement => [`^(${words.join('|')})$`, value]),
  ['ß', 'ss'],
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
  const words = replaced(writing.withoutAccents(text), [...toWords(), ...TO_ONE_SPELLING], grammar);
  const numbers = [numberCase(text, '.', ',', grammar), numberCase(text, ',', '.', grammar)];
  return `CASE ${numbers.join(' ')} ELSE NULLIF(${words}, '') END`;
}

/** Who a row is about: `P7` and `p7 ` are one person, as are `007` and `7`, and a blank is nobody. */
export function personSql(source: Source, grammar: string): string {
  if (!source.isText) return quote(source.name, grammar);
  const { writing } = dialectNamed(grammar);
  const text = lowered(source, grammar);
  if (!writing.replaceMatches) return unlessCommonBlank(text, `TRIM(${text})`, grammar);
  const { invisible } = characterClasses();
  const unpadded: Replacement = [`^${invisible}+|${invisible}+$`, ''];
  // The cast drops MySQL's collation, which would clash with the other branch's.
  const number = `CAST(${replaced(text, [unpadded, ['^0+|[.]0$', '']], grammar)} AS ${writing.textType})`;
  // A name may be a key, and few engines can tell that two ways to encode an accent are one.
  const name = replaced(writing.withoutAccents(text), [unpadded, [ACCENT, ''], ['\u00a0', ' ']], grammar);
  return [
    `CASE WHEN ${replaced(text, toWords(), grammar)} = '' THEN NULL`,
    `WHEN ${matches(text, `^${invisible}*[0-9]+([.]0)?${invisible}*$`, grammar)} THEN ${number}`,
    `ELSE ${name} END`,
  ].join(' ');
}

/** Lowered first, since under a binary collation Postgres lowers only ASCII. */
function lowered({ name }: Source, grammar: string): string {
  const { exactText, textType, substring } = dialectNamed(grammar).writing;
  return exactText(`LOWER(${substring}(CAST(${quote(name, grammar)} AS ${textType}), 1, ${MAX_LENGTH}))`);
}

/** Leaves nothing of a blank. A dump writes null as \N. */
function toWords(): Replacement[] {
  const { invisible, noise } = characterClasses();
  return [
    [`[-－]${invisible}*$`, MINUS],
    [`^ *${BACKSLASH}n${invisible}*$|${noise}`, ''],
    [`^(${SYMBOL}*(${BLANKS.join('|')})${SYMBOL}*|${MINUS})$`, ''],
  ];
}

/** `$1,500.50` is `1500.5`. The pattern admits only what the cast can take. */
function numberCase(text: string, point: string, separator: string, grammar: string): string {
  const { invisible, currency } = characterClasses();
  const whole = `([0-9]{1,18}|[1-9][0-9]{0,2}([${separator}${THOUSANDS}][0-9]{3}){1,5})`;
  const fraction = `[${point}][0-9]+`;
  const sign = `([-+−]? ?${currency}?|${currency} ?[-−]) ?`;
  const unit = `[ \u00a0]?([%％]|${currency}|[a-zµß-ſα-ӿぁ-힣]{1,5})?`;
  const figure = `^${invisible}*${sign}(${whole}(${fraction})?|${fraction})${unit}${invisible}*$`;
  const toDigits: Replacement[] = [
    ['−', '-'],
    [`[^0-9${point}-]`, ''],
    [',', '.'],
  ];
  const number = `CAST(${replaced(text, toDigits, grammar)} AS ${typeName('decimal', grammar)})`;
  const spelled = replaced(`CAST(${number} AS ${typeName('text', grammar)})`, [['[.]0*$', '']], grammar);
  return `WHEN ${matches(text, figure, grammar)} THEN ${spelled}`;
}

function matches(text: string, pattern: string, grammar: string): string {
  return `${replaced(text, [[pattern, '']], grammar)} <> ${text}`;
}

function replaced(text: string, replacements: readonly Replacement[], grammar: string): string {
  const { replaceMatches } = dialectNamed(grammar).writing;
  return replacements.reduce((sql, [pattern, by]) => {
    const parts = [sql, literalOf(pattern), literalOf(by)] as const;
    return replaceMatches && pattern.length > 1 ? replaceMatches(...parts) : `REPLACE(${parts.join(', ')})`;
  }, text);
}

function literalOf(text: string): string {
  return `'${text}'`;
}

function withoutCommonMarks(text: string, grammar: string): string {
  const { character } = dialectNamed(grammar).writing;
  return [
    ...CONTROL_CODES.map((code) => `${character}(${code})`),
    ...['\u00a0', ...COMMON_MARKS].map(literalOf),
  ].reduce((sql, part) => `REPLACE(${sql}, ${part}, '')`, text);
}

function unlessCommonBlank(text: string, value: string, grammar: string): string {
  const blanks = ['', '–', '—', '\\n', ...BLANKS].map(literalOf);
  return `CASE WHEN ${withoutCommonMarks(text, grammar)} IN (${blanks.join(', ')}) THEN NULL ELSE ${value} END`;
}
