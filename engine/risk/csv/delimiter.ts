import { detectDelimiter } from 'hucre/csv';
import { isFilled } from './clean-cell';
import { type CsvRecord, RecordSplitter } from './records';

const SEPARATOR_LINE = /^"?sep=([^"\r\n])"?[,;\t|]*(?:\r|\n|$)/i;
const QUOTED_CELL = /(?<=^|[\s,;|])"[^"]*(?:""[^"]*)*"/g;
const MAX_LINES = 40;

export interface Split {
  delimiter: string;
  hasSeparatorLine: boolean;
  /** The first records that hold anything, without Excel's `sep=` line. */
  records: CsvRecord[];
}

/** Splits up to `limit` records. `isWhole` is false for the start of a file. */
export function splitText(
  fileName: string,
  text: string,
  isWhole: boolean,
  limit: number,
  stated?: string,
): Split {
  const declared = SEPARATOR_LINE.exec(text)?.[1];
  const delimiter = stated ?? declared ?? findDelimiter(text);
  const records: CsvRecord[] = [];
  for (const record of new RecordSplitter(fileName, delimiter).split(text, isWhole)) {
    if ((declared && record.line === 1) || !record.cells.some(isFilled)) continue;
    if (records.push(record) === limit) break;
  }
  return { delimiter, hasSeparatorLine: declared !== undefined, records };
}

/** The library holds ten lines to the first that it is given, so that one must be a row and not a title. */
function findDelimiter(text: string): string {
  const lines = text
    .replace(QUOTED_CELL, 'quoted')
    .split(/[\r\n]+/, MAX_LINES)
    .filter(isFilled);
  const sample = [...lines.slice(0, 5), ...lines.slice(5).slice(-5)].reverse();
  const delimiter = detectDelimiter(sample.map(withoutProse).join('\n'));
  // In a file of one column, it finds whatever a value happens to hold.
  return lines.filter((line) => line.includes(delimiter)).length >= Math.min(2, lines.length)
    ? delimiter
    : ',';
}

/** Beside tabs or semicolons, a comma and a space are inside a value: `Doe, Jane`. */
function withoutProse(line: string): string {
  return /[^,\s][\t;]/.test(line) ? line.replace(/(?<=\S), (?=\S)/g, ' ') : line;
}
