// Two ways to take the accents off a text, for `WritingRules.withoutAccents`.

/** Latin letters with accents, as European languages and Vietnamese write them, and full-width ASCII. */
const RANGES = [
  [0xe0, 0x21b],
  [0x1ea1, 0x1ef9],
  [0xff01, 0xff5e],
] as const;

const PAIRS = RANGES.flatMap(([first, last]) =>
  Array.from({ length: last - first + 1 }, (_, at) => String.fromCodePoint(first + at)),
)
  .map((letter) => ({ letter, plain: letter.normalize('NFKD').replace(/\p{M}/gu, '') }))
  // No capitals, since the text is in lower case, and nothing that a string would have to escape.
  .filter(({ plain }) => /^[a-z\d()+,./-]$/.test(plain));

export function translateAccents(text: string): string {
  const [from, to] = [PAIRS.map(({ letter }) => letter), PAIRS.map(({ plain }) => plain)];
  return `TRANSLATE(${text}, '${from.join('')}', '${to.join('')}')`;
}

/** Lowered again, for Postgres, whose C locale lowers an `É` only once it is an `E`. */
export function decomposeAccents(text: string): string {
  return `LOWER(NORMALIZE(${text}, NFKD))`;
}
