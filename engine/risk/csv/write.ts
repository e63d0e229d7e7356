// The full-width signs start a formula in East Asian editions of Excel.
const FORMULA = /^[\s\p{Cc}]*[=+\-@＝＋－＠]/u;
/** Has a sign and no operator, so a spreadsheet can make nothing of it but a number. */
const SIGNED_AMOUNT = /^[-+]$|^[-+] ?\p{Sc}? ?[\d.,][\d.,' \u202f]*(e[-+]?\d+)? ?(\p{Sc}|%|\p{L}{1,3})?$/iu;
const NEEDS_QUOTES = /[",;|\t\r\n]/;

export function quoteCell(cell: string): string {
  return NEEDS_QUOTES.test(cell) ? quoted(cell) : cell;
}

/**
 * A cell that no spreadsheet runs. Unlike a report, this is data, so a negative amount stays an amount.
 * Any separator is quoted, since a spreadsheet may split on its own, but a decimal comma hides no formula.
 */
export function inertCell(cell: string, delimiter: string): string {
  const inert = FORMULA.test(cell) && !SIGNED_AMOUNT.test(cell) ? `'${cell}` : cell;
  const needsQuotes = inert.includes(delimiter) || NEEDS_QUOTES.test(inert.replace(/(?<=\d),(?=\d)/g, ''));
  return needsQuotes ? quoted(inert) : inert;
}

function quoted(cell: string): string {
  return `"${cell.replaceAll('"', '""')}"`;
}
