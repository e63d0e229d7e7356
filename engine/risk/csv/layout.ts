import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import { cleanCell } from './clean-cell';
import { filledWidth, findHeader, findSecondHeader } from './header';
import type { CsvRecord } from './records';

export const SAMPLE_ROWS = 1_000;

/** Where the table is in a file or a sheet, judged by its start. */
export interface Layout {
  headerLine: number;
  /** One for each column. Some may be empty or the same. */
  headers: string[];
  /** The first rows, cleaned. */
  sample: string[][];
  notes: string[];
}

/** `first` are the first records that hold anything. */
export function findLayout(fileName: string, first: readonly CsvRecord[]): Layout {
  const records = first.map(({ line, cells }) => ({ line, cells: cells.map(cleanCell) }));
  const titles = findHeader(fileName, records);
  const [header, ...rows] = records.slice(titles);
  if (!header) throw new LineamentError('bad-input', `${fileName} is empty.`);
  // A separator at the end of the header makes a column only if some row has a value under it.
  const widest = Math.max(...[header, ...rows].map(({ cells }) => filledWidth(cells)));
  const secondHeader = findSecondHeader(rows);
  return {
    headerLine: header.line,
    headers: header.cells.slice(0, widest),
    sample: rows.map(({ cells }) => cells),
    notes: [
      titles > 0 &&
        `The column names are on line ${header.line}. ${count(titles, 'title row')} above them ${titles === 1 ? 'was' : 'were'} skipped.`,
      secondHeader &&
        `Line ${secondHeader.line} looks like units or a second header, and was counted as a row. Remove it if it is not one.`,
    ].filter((note) => typeof note === 'string'),
  };
}
