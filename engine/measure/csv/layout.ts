import { LineamentError } from '@/engine/errors';
import { count } from '@/engine/util/prose';
import { cleanCell } from './clean-cell';
import { splitText } from './delimiter';
import { filledWidth, findHeader, findSecondHeader } from './header';
import { decodeHead, type Encoding, type Head } from './text';

export const SAMPLE_ROWS = 1_000;

/** How a CSV file is laid out, judged by its start. */
export interface Layout {
  encoding: Encoding;
  delimiter: string;
  headerLine: number;
  /** One for each column. Some may be empty or the same. */
  headers: string[];
  /** The first rows, cleaned. */
  sample: string[][];
  /** Whether DuckDB can be given the file as it is. */
  isPlain: boolean;
  notes: string[];
}

export function readLayout(fileName: string, head: Head): Layout {
  const { text, encoding } = decodeHead(fileName, head);
  const split = splitText(fileName, text, head.isWhole, SAMPLE_ROWS);
  const records = split.records.map(({ line, cells }) => ({ line, cells: cells.map(cleanCell) }));
  const titles = findHeader(fileName, records);
  const [header, ...rows] = records.slice(titles);
  if (!header) {
    const cause = head.isWhole
      ? 'is empty'
      : 'has no complete row near its start. Is a quote left open on line 1?';
    throw new LineamentError('bad-input', `${fileName} ${cause}${head.isWhole ? '.' : ''}`);
  }
  // A separator at the end of the header makes a column only if some row has a value under it.
  const widest = Math.max(...[header, ...rows].map(({ cells }) => filledWidth(cells)));
  const secondHeader = findSecondHeader(rows);
  return {
    encoding,
    delimiter: split.delimiter,
    headerLine: header.line,
    headers: header.cells.slice(0, widest),
    sample: rows.map(({ cells }) => cells),
    // DuckDB takes a quote after two spaces for part of the value.
    isPlain: encoding === 'utf-8' && header.line === 1 && !text.includes('  "'),
    notes: [
      titles > 0 &&
        `The column names are on line ${header.line}. ${count(titles, 'title row')} above them ${titles === 1 ? 'was' : 'were'} skipped.`,
      secondHeader &&
        `Line ${secondHeader.line} looks like units or a second header, and was counted as a row. Remove it if it is not one.`,
    ].filter((note) => typeof note === 'string'),
  };
}
