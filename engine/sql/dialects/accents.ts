// Two ways to take the accents off a text, for `WritingRules.withoutAccents`.

/** Letters that have no accent to take off. */
export const PLAIN_LETTERS = new Map(Object.entries({ ł: 'l', ø: 'o', đ: 'd', ı: 'i', ς: 'σ' }));

/** Latin letters with accents, as European languages and Vietnamese write them, and full-width ASCII. */
const RANGES = [
  [0xe0, 0x21b],
  [0x1ea1, 0x1ef9],
  [0xff01, 0xff5e],
] as const;

const ACCENTED_LETTERS = RANGES.flatMap(([first, last]) =>
  Array.from({ length: last - first + 1 }, (_, at) => String.fromCodePoint(first + at)),
)
  .map((letter) => [letter, letter.normalize('NFKD').replace(/\p{M}/gu, '')] as const)
  // No capitals, since the text is in lower case, and no punctuation, which is dropped.
  .filter(([, plain]) => /^[a-z\d+]$/.test(plain));

export function translateAccents(text: string): string {
  return translate(text, new Map([...ACCENTED_LETTERS, ...PLAIN_LETTERS]));
}

/** Lowered again, for Postgres, whose C locale lowers an `É` only once it is an `E`. */
export function decomposeAccents(text: string): string {
  return translate(`LOWER(NORMALIZE(${text}, NFKD))`, PLAIN_LETTERS);
}

function translate(text: string, letters: ReadonlyMap<string, string>): string {
  return `TRANSLATE(${text}, '${[...letters.keys()].join('')}', '${[...letters.values()].join('')}')`;
}
