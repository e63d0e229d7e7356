// The full-width signs start a formula in East Asian editions of Excel.
const FORMULA = /^[\s\p{Cc}]*[=+\-@＝＋－＠]/u;
const NEGATIVE_NUMBER = /^-\d*[.,]?\d+(e[-+]?\d+)?$/i;
const NEEDS_QUOTES = /[",;|\t\r\n]/;

export function quoteCell(cell: string): string {
  return NEEDS_QUOTES.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/** A cell that no spreadsheet runs. Unlike a report, this is data, so a negative number stays a number. */
export function inertCell(cell: string): string {
  return quoteCell(FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell);
}
