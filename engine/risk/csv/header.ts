import { type CsvRecord, faultAt } from './records';

const MAX_TITLE_ROWS = 30;
const ROWS_TO_COMPARE = 200;
const YEAR = /^(19|20)\d\d$/;
/** A number, a date, a time or an email address: what a column holds, and is hardly ever called. */
const FIGURE = /^[-+$€£(]?\d[\d\s.,:/TZ+)%-]*$|^\d+[ -]\p{L}{3,9}[ -]\d+$|^[^\s@]+@[^\s@]+\.\w+$/u;
const MISSING = /^(|n\/?a|null|none|nan|unknown|[-?.]+)$/i;

/** How many of a row's cells are like the column below them, and how many are not. */
interface HeaderScore {
  figures: number;
  repeats: number;
  /** Words above a column of figures. */
  captions: number;
  /** Absent from a column whose values repeat. */
  strangers: number;
}

/** Which of the records names the columns. Their cells are clean, and none of them is blank. */
export function findHeader(fileName: string, records: readonly CsvRecord[]): number {
  const width = tableWidth(records);
  const found = records.slice(0, MAX_TITLE_ROWS).findIndex(({ cells }) => !isShapedLikeTitle(cells, width));
  const [above, candidate] = [records[found - 1], records[found]];
  if (!candidate) return 0;
  const { figures, repeats, captions, strangers } = likenessOf(records, found);
  const isData = figures + repeats > captions + strangers && (figures > 0 || repeats > width / 2);
  if (!above) {
    // Columns may be called 1, 2 and 3, or by months, but then some other name gives the header away.
    if (isData && captions === 0)
      throw faultAt(fileName, candidate.line, 'holds values, not column names. Add a header row');
    return found;
  }
  // A header with empty names is shaped like a title, so the row under it has to show that it names things.
  const mayBeHeader = above.line === candidate.line - 1 && filledIn(above.cells) > 1;
  return isData || (mayBeHeader && captions + strangers === 0) ? found - 1 : found;
}

/** A row of units or a second header, just under the first. */
export function findSecondHeader(rows: readonly CsvRecord[]): CsvRecord | undefined {
  const { figures, repeats, captions } = likenessOf(rows, 0);
  return figures + repeats === 0 && captions > 0 ? rows[0] : undefined;
}

/** Without the empty cells at its end. */
export function filledWidth(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== '') + 1;
}

/** The commonest number of cells, less the columns at the end that hold nothing. */
export function tableWidth(records: readonly CsvRecord[]): number {
  const tallies = new Map<number, { rows: number; filled: number }>();
  for (const { cells } of records) {
    const { rows, filled } = tallies.get(cells.length) ?? { rows: 0, filled: 0 };
    tallies.set(cells.length, { rows: rows + 1, filled: Math.max(filled, filledWidth(cells)) });
  }
  // A line with no separator in it is a title, however many there are.
  if (tallies.size > 1) tallies.delete(1);
  return [...tallies.values()].sort((a, b) => b.rows - a.rows || b.filled - a.filled)[0]?.filled ?? 0;
}

function isShapedLikeTitle(cells: readonly string[], width: number): boolean {
  const filled = filledIn(cells);
  if (cells.length < width || filled < width / 2) return true;
  return filledWidth(cells) < width && filled <= Math.max(2, width / 2);
}

function filledIn(cells: readonly string[]): number {
  return cells.filter((cell) => cell !== '').length;
}

function likenessOf(records: readonly CsvRecord[], at: number): HeaderScore {
  const row = records[at]?.cells ?? [];
  // Files that were joined repeat their header, which says nothing about it.
  const below = records
    .slice(at + 1, at + 1 + ROWS_TO_COMPARE)
    .filter(({ cells }) => cells.some((cell, position) => cell !== row[position]));
  const likeness = { figures: 0, repeats: 0, captions: 0, strangers: 0 };
  for (const [position, cell] of row.entries()) {
    const column = below.map(({ cells }) => cells[position] ?? '').filter(Boolean);
    const mostly = (pattern: RegExp): boolean =>
      column.filter((value) => pattern.test(value)).length > column.length / 2;
    if (MISSING.test(cell) || column.length === 0) continue;
    if (mostly(FIGURE)) {
      // A year is a fair name for a column of amounts.
      const isFigure = FIGURE.test(cell) && (!YEAR.test(cell) || mostly(/^\d{4}$/));
      likeness[isFigure ? 'figures' : 'captions']++;
    } else if (column.includes(cell)) likeness.repeats++;
    else if (new Set(column).size <= column.length / 2) likeness.strangers++;
  }
  return likeness;
}
