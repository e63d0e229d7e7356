/** Digits alone, or before a ZIP+4 suffix or the `.0` of a float. */
const DIGITS = /^\d{3,9}(?=(-\d+|\.0)?$)/;
/** Longer ones are ZIP+4 or the like, written without a dash. */
const MAX_SHORT_LENGTH = 6;
const MAX_LOST_ZEROS = 2;
const MIN_SHARE_OF_FULL_LENGTH = 0.1;

/** Puts back the leading zeros that a spreadsheet drops, so that 2138 lies beside 02139 and not beside 21380. */
export function withLeadingZeros(values: readonly string[]): string[] {
  const lengths = values.map((value) => DIGITS.exec(value)?.[0].length ?? 0);
  const short = fullLength(lengths.filter((length) => length > 0 && length <= MAX_SHORT_LENGTH));
  const long = fullLength(lengths.filter((length) => length > MAX_SHORT_LENGTH));
  return values.map((value, at) => {
    const length = lengths[at] ?? 0;
    const lost = (length > MAX_SHORT_LENGTH ? long : short) - length;
    return length > 0 && lost > 0 && lost <= MAX_LOST_ZEROS ? '0'.repeat(lost) + value : value;
  });
}

/** Five and nine are so common that one code proves them. Any other length could be a slip of the finger. */
function fullLength(lengths: readonly number[]): number {
  const isFull = (length: number): boolean =>
    length === 5 ||
    length === 9 ||
    lengths.filter((other) => other === length).length >= lengths.length * MIN_SHARE_OF_FULL_LENGTH;
  return Math.max(0, ...[...new Set(lengths)].filter(isFull));
}
