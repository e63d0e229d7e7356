// Spellings that a file and every warehouse must count alike. Each case starts with how many values it holds.
import { dialectOf } from '@/engine/sql/dialects';

const BLANKS = [
  [1, 'flu', '?', '#N/A', '(none)', '***', '—', '\\N', '[unknown]', '<NA>', '--'],
  [1, 'flu', '', ' ', 'Non renseigné', '"null"', '…', 'Prefer not to say!', '{}'],
  [1, 'flu', '？', '－', 'N／A', '・', '؟', '।', '\u0001', '\u1680'],
  [1, 'flu', 'flu\u0085', 'flu\u2028', 'flu\u000b'],
  [1, 'flu', 'FLU', ' flu ', 'flu\u00a0', 'flu\t', 'flu\n', 'flu\r\n', '\ufeffflu', 'flu\u200b'],
];

export const SECRETS = [
  ...BLANKS,
  [1, 'HIV', 'h.i.v.', '[HIV]', '“hiv”', 'HIV!', 'hiv:', 'h\\i\\v', 'ｈｉｖ'],
  [1, "Crohn's", 'Crohn’s', 'CROHNS'],
  [1, 'dépression', 'DÉPRESSION', 'depression', 'de\u0301pression'],
  [1, 'Übelkeit', 'Uebelkeit', 'ubelkeit'],
  [2, 'aérophagie', 'aerophagie', 'Fußpilz', 'FUSSPILZ'],
  [2, 'białaczka', 'bialaczka', 'sốt', 'sot'],
  [2, 'yes', 'Y', 'TRUE', '1', '1.0', 'no', 'N', 'false', '0'],
  [2, '7', '007', '7.00', '$7', '7 kg', '#7', '70'],
  [2, '1500.5', '1,500.50', "1'500.5", '0.5', '.50'],
  [1, '2,5', '2,50', '2.5'],
  [4, '1.5', '15', '-15', '150'],
  [3, '--5', '1234567890123456789012345', '1.2.3'],
  [6, 'A', 'A+', 'A-', 'a- ', 'AB-', '+', '++'],
  [4, 'грипп', 'астма', '糖尿病', '高血圧'],
  [3, 'سكري،', 'سكري', 'मधुमेह।', 'मधुमेह', 'がん（疑い）', 'がん(疑い)'],
  [2, 'ASTIM', 'astım', 'A－', 'A-'],
  [2, '1200.5000000000', '1200.5', `1200.5${'0'.repeat(60)}`, '0.0000000000', '0'],
  [1, '1200 zł', '1200,00 zł', '1200 руб', '₪1,200', '1200円', '￥1200'],
  [2, '−1.50', '-1.5', '$ -5', '−5'],
  [2, '12\nflu', '12\ncold'],
  [3, 'ŁÓDŹ', 'łódź', 'ГРИПП', 'грипп', 'ΙΟΣ', 'ιος'],
  [2, '🤒', '🤕'],
  [3, 'none given', 'nap', 'yesterday'],
];

export const PERSON_KEYS = [
  ...BLANKS,
  [2, '7', '007', '7.0', ' 07 ', '70'],
  [2, '0', '000', '10'],
  [5, 'P007', 'p7', 'p-7', '07a', '7a'],
  [1, 'Ann\u00a0Lee', 'Ann Lee'],
  [3, 'ŁUKASZ', 'łukasz', 'ИВАН', 'иван', 'ΝΙΚΟΣ', 'νικος'],
  [1, 'josé', 'jose\u0301'],
];

/** The text as an expression. Control characters go by their codes, since no escape suits every dialect. */
export function textOf(text, platform) {
  const { text: lexicon, writing } = dialectOf(platform);
  const literal = (part) =>
    `'${lexicon.hasBackslashEscapes ? part.replace(/['\\]/g, '\\$&') : part.replaceAll("'", "''")}'`;
  return text
    .split(/(\p{Cc}(?<=\p{ASCII}))/u)
    .map((part, at) => (at % 2 ? `${writing.character}(${part.charCodeAt(0)})` : literal(part)))
    .reduce((sql, part) => `CONCAT(${sql}, ${part})`);
}
