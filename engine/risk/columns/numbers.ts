export interface NumberReading {
  /** Null for a value that is no number. */
  numbers: (number | null)[];
  /** A value such as `1.234`, if nothing in the column settles what its mark means, or -1. */
  ambiguous: number;
  hasDecimalComma: boolean;
}

const FIGURE = /^([-+−]?) ?\p{Sc}? ?([-−]?)([\d.,][\d.,' ]*?)(e[-+]?\d+)? ?(\p{Sc}|%|\p{L}{1,5})?$/iu;
const WITH_POINT = /^(\d+|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})?(\.\d+)?$/;
const WITH_COMMA = /^(\d+|[1-9]\d{0,2}([.' ]\d{3})+)?(,\d+)?$/;

/**
 * Reads a column's values together, because `1.234` is settled by a `7,5` elsewhere in it.
 * `counts` says how often each occurs, since the commoner mark wins.
 */
export function readNumbers(values: readonly string[], counts?: ArrayLike<number>): NumberReading {
  const matches = values.map((value) => FIGURE.exec(value.normalize('NFKC')));
  // `5 kg` and `5 lb` are not the same amount, and `4A` and `4B` are not amounts at all.
  const units = new Set(matches.flatMap((match) => match?.[5]?.toLowerCase() ?? []));
  const figures = matches.map((match) => (units.size > 1 && match?.[5] ? undefined : match?.[3]));
  const fitsOnly = (one: RegExp, other: RegExp): number =>
    figures.reduce(
      (sum, figure, at) =>
        figure && one.test(figure) && !other.test(figure) ? sum + (counts?.[at] ?? 1) : sum,
      0,
    );
  const [points, commas] = [fitsOnly(WITH_POINT, WITH_COMMA), fitsOnly(WITH_COMMA, WITH_POINT)];
  const hasDecimalComma = commas > points;

  const numbers = figures.map((figure, at) => {
    if (!figure || !(hasDecimalComma ? WITH_COMMA : WITH_POINT).test(figure)) return null;
    const [, sign, innerSign, , exponent = ''] = matches[at] ?? [];
    const digits = figure.replace(hasDecimalComma ? /[.' ]/g : /[,' ]/g, '').replace(',', '.');
    const number = Number(digits + exponent) * (/[-−]/.test(`${sign}${innerSign}`) ? -1 : 1);
    return Number.isFinite(number) ? number : null;
  });
  const isMarked = (figure: string | undefined, at: number): boolean =>
    numbers[at] !== null && /[.,]/.test(figure ?? '');
  return { numbers, hasDecimalComma, ambiguous: points + commas === 0 ? figures.findIndex(isMarked) : -1 };
}
