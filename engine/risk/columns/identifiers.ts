import type { Category } from '@/engine/policy/categories';

// Contact details and ID numbers, wherever they stand in a value and whatever its column is called.

/** A `long-number` has no known shape, so it may as well be a product's code. */
export type IdentifierKind = Category | 'long-number';

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'iu');
const alone = (pattern: string): string =>
  `(?<![\\p{Script=Latin}\\d])(?:${pattern})(?![\\p{Script=Latin}\\d])`;

const EMAIL = anyOf(
  '[\\p{L}\\d_.+-]@[\\p{L}\\d-]{1,63}\\.\\p{L}',
  '[\\p{L}\\d] ?(?: @ |[[({]at[\\])}]) ?\\p{L}[\\p{L}\\d-]{0,62}(?:\\.| ?[[({]dot[\\])}] ?| dot )\\p{L}{2}',
  '[\\p{L}\\d] at [\\p{L}\\d-]{1,63} dot \\p{L}{2}',
);
const IP_ADDRESS = anyOf(
  '(?<![\\d.])(?:\\d{1,3}\\.){3}\\d{1,3}(?!\\.?\\d)',
  alone('(?:[\\da-f]{0,4}:){4,7}[\\da-f]{1,4}|(?:[\\da-f]{2}-){5}[\\da-f]{2}'),
);
const COORDINATES = /(?<![\d.])\d\d?\.\d{4,}°? ?[NS]?[,; ] ?-?\d{1,3}\.\d{4}/;
const HANDLE = anyOf(
  '(?:^|\\s)@\\p{L}[\\p{L}\\d_.]{2,30}(?![\\p{L}\\d(])',
  alone('linkedin\\.com/in|(?:facebook|instagram|twitter|x)\\.com(?=/\\w)|(?:t|wa)\\.me(?=/\\w)'),
);
/** American, British, Spanish and Italian. The others are long numbers. */
const GOVERNMENT_ID = anyOf(
  alone('\\d{3}-\\d\\d-\\d{4}|[a-z]{2} ?(?:\\d\\d ?){3}[a-d]|(?:\\d{8}|[xyz]\\d{7})-?[a-z]'),
  alone('[a-z]{6}\\d\\d[a-z]\\d\\d[a-z]\\d{3}[a-z]'),
);
const IBAN = /\b[A-Z]{2}\d\d ?[A-Z\d]{4}( ?\d){7,}/;
const CARD = /(?<!\d)[2-6](?:\d[ -]?){12,17}\d(?!\d)/g;
const PHONE = anyOf(
  '\\+ ?\\d(?:[ ()./-]{0,2}\\d){8,}',
  alone('(?:\\(\\d{3}\\) ?|\\d{3}[-. ])\\d{3}[-. ]\\d{4}|\\(?0\\d{1,4}\\)?[ /.-]\\d(?:[ .-]?\\d){5,8}'),
);
const STREET = anyOf(
  alone(
    "\\d{1,5}[a-z]?,? (?:[\\p{L}.'-]{1,20} ){1,3}(?:street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd|terrace|crescent)",
  ),
  '(?:stra(?:ß|ss)e|str\\.|gasse|allee|platz|weg|straat|laan|gatan|vej) \\d',
  alone(
    "\\d{1,4},? (?:rue|chemin|impasse|avenue|boulevard) \\p{L}+|(?:calle|avenida|rua|viale|piazza|ulica|ul\\.) [\\p{L} .'-]{2,40},? \\d{1,4}",
  ),
);
const LONG_NUMBER = anyOf(
  '\\d(?:[ ()./-]{0,2}\\d){6,}',
  '(?:\\p{Script=Latin}[ -]?|#)\\d{6}|\\d{6}\\p{Script=Latin}',
  alone('(?=(?:[a-z]*\\d){5})(?=\\d*[a-z])[a-z\\d]{8,64}'),
);

/** Figures with many digits that are no number of anyone's: dates, times, ranges of years, ZIP+4 and amounts. */
const HARMLESS = new RegExp(
  `(?<![\\d+]|\\d[./-])(?:${[
    '(?:(?:19|20)\\d\\d[-/.]\\d\\d?[-/.]\\d\\d?|[0-3]?\\d[-/.] ?[0-3]?\\d[-/.] ?(?:19|20)?\\d\\d)(?:(?:T|,? )\\d\\d?:[\\d:.]+(?: ?[-+][\\d:]+)?)?',
    '\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?!:)',
    '(?:19|20)\\d\\d ?[-/] ?(?:19|20)\\d\\d',
    '\\d{5}-\\d{4}',
    '\\p{Sc} ?\\d[\\d,. ]{0,20}\\d',
    '\\d[\\d,. ]{0,20}\\d ?(?:\\p{Sc}|%)',
    '\\d{1,3}(?:[ .]\\d{3})+,\\d\\d?',
    '\\d+\\.\\d+',
  ].join('|')})(?!\\d|[./-]\\d)`,
  'gu',
);
/** Eight digits may be a salary, and nine are more often an ID. */
const QUANTITY = /^[-+(]?(?:[1-9]\d{0,7}|[1-9]\d{0,2}(?:[ .,']\d{3}){1,2}|0)(?:[.,]\d+)?(?:e[-+]?\d+)?\)?$/i;

/** `isQuantity` is for a column of numbers, in which a bare one is most likely an amount. */
export function identifierIn(value: string, isQuantity = false): IdentifierKind | null {
  if (value.length < 5 || (isQuantity && QUANTITY.test(value))) return null;
  const text = plainText(value);
  if (EMAIL.test(text)) return 'user.contact.email';
  if (IP_ADDRESS.test(text)) return 'user.device.ip_address';
  if (HANDLE.test(text)) return 'user.social';
  if (COORDINATES.test(text)) return 'user.location.precise';
  if (!/\d/.test(text)) return null;
  const figures = text.replace(HARMLESS, '~');
  if (GOVERNMENT_ID.test(figures)) return 'user.government_id';
  if (IBAN.test(figures)) return 'user.financial.bank_account';
  if (figures.match(CARD)?.some(passesLuhn)) return 'user.financial.credit_card';
  if (PHONE.test(figures)) return 'user.contact.phone_number';
  if (STREET.test(figures)) return 'user.contact.address';
  return LONG_NUMBER.test(figures) ? 'long-number' : null;
}

/** Full-width signs, typeset dashes and other scripts' digits hide nothing. Which digit it was does not matter. */
function plainText(value: string): string {
  if (/^[ -~]*$/.test(value)) return value;
  return value
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\p{Pd}/gu, '-')
    .replace(/(?!\d)\p{Nd}/gu, '5');
}

function passesLuhn(card: string): boolean {
  const digits = [...card.replace(/\D/g, '')].reverse().map(Number);
  const doubled = digits.map((digit, at) => (at % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)));
  return doubled.reduce((sum, digit) => sum + digit) % 10 === 0;
}
