import { LineamentError } from '@/engine/errors';
import { isFilled } from './clean-cell';
import { type CsvRecord, RecordSplitter } from './records';

/** A tie goes to the earlier one, since commas are the likeliest to be inside values. */
const DELIMITERS = ['\t', ';', '|', ','];
const SEPARATOR_LINE = /^"?sep=([^"\r\n])"?[,;\t|]*(?:\r|\n|$)/i;
const RECORDS_TO_JUDGE = 100;
/** Once a table has begun, a line without its separator outweighs this many with it. */
const GAP_PENALTY = 3;

export interface Split {
  delimiter: string;
  /** The first records that hold anything, without Excel's `sep=` line. */
  records: CsvRecord[];
}

/** Finds the separator, and splits up to `most` records with it. `isWhole` is false for the start of a file. */
export function splitText(fileName: string, text: string, isWhole: boolean, most: number): Split {
  const declared = SEPARATOR_LINE.exec(text)?.[1];
  function* recordsBy(delimiter: string, limit: number): Generator<CsvRecord> {
    let taken = 0;
    for (const record of new RecordSplitter(fileName, delimiter).split(text, isWhole)) {
      if ((declared && record.line === 1) || !record.cells.some(isFilled)) continue;
      yield record;
      if (++taken === limit) return;
    }
  }
  const delimiter = declared ?? bestOf((candidate) => rowsOf(recordsBy(candidate, RECORDS_TO_JUDGE)));
  return { delimiter, records: [...recordsBy(delimiter, most)] };
}

function bestOf(rowsBy: (delimiter: string) => string[][]): string {
  const candidates = DELIMITERS.flatMap((delimiter) => {
    const rows = rowsBy(delimiter);
    const start = rows.findIndex(({ length }) => length > 1);
    const split = rows.filter(({ length }) => length > 1).length;
    const score = split - (rows.length - start - split) * GAP_PENALTY;
    const isPlausible = start === 0 || (split > 1 && score > 0);
    return isPlausible ? [{ delimiter, score, values: rows.flat().filter(isWholeValue).length }] : [];
  });
  return candidates.sort((a, b) => b.score - a.score || b.values - a.values)[0]?.delimiter ?? ',';
}

/** Tabs that only line up a file's commas leave those commas at the ends of cells. */
function isWholeValue(cell: string): boolean {
  return isFilled(cell) && !/^[,;|]|[,;|]$/.test(cell.trim());
}

/** The wrong separator can make quotes look broken, which only ends its evidence. */
function rowsOf(records: Iterable<CsvRecord>): string[][] {
  const rows: string[][] = [];
  try {
    for (const { cells } of records) rows.push(cells);
  } catch (error) {
    if (!(error instanceof LineamentError)) throw error;
  }
  return rows;
}
