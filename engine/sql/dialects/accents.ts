// Ways to take the accents off a text, for `WritingRules.withoutAccents`.

/** Letters that have no accent to take off. */
export const PLAIN_LETTERS = new Map(Object.entries({ ł: 'l', ø: 'o', đ: 'd', ı: 'i', ς: 'σ' }));

/** Latin letters with accents, as European languages and Vietnamese write them, and full-width ASCII. */
const RANGES = [
  [0xe0, 0x21b],
  [0x1ea1, 0x1ef9],
  [0xff01, 0xff5e],
] as const;

const lettersIn = ([first, last]: readonly [number, number]): string[] =>
  Array.from({ length: last - first + 1 }, (_, at) => String.fromCodePoint(first + at));

/** Those of Latin, Greek, Cyrillic and Armenian that are not ASCII and have no accent. */
const CAPITALS = new Map(
  lettersIn([0xc0, 0x556])
    .filter((letter) => letter.normalize('NFKD') === letter && letter.toLowerCase() !== letter)
    .map((letter) => [letter, PLAIN_LETTERS.get(letter.toLowerCase()) ?? letter.toLowerCase()]),
);

const ACCENTED_LETTERS = RANGES.flatMap(lettersIn)
  .map((letter) => [letter, letter.normalize('NFKD').replace(/\p{M}/gu, '')] as const)
  // No capitals, since the text is in lower case, and no punctuation, which is dropped.
  .filter(([, plain]) => /^[a-z\d+]$/.test(plain));

export function translateAccents(text: string): string {
  return translate(text, new Map([...ACCENTED_LETTERS, ...PLAIN_LETTERS]));
}

export function decomposeAccents(text: string): string {
  return translate(`LOWER(NORMALIZE(${text}, NFKD))`, PLAIN_LETTERS);
}

/** For Postgres, whose C locale lowers only ASCII. ASCII goes round the long table. */
export function decomposeAndLower(text: string): string {
  const lowered = translate(decomposeAccents(text), CAPITALS);
  return `CASE WHEN OCTET_LENGTH(${text}) = LENGTH(${text}) THEN ${text} ELSE ${lowered} END`;
}

function translate(text: string, letters: ReadonlyMap<string, string>): string {
  return `TRANSLATE(${text}, '${[...letters.keys()].join('')}', '${[...letters.values()].join('')}')`;
}
