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
  const delimiter = declared ?? bestOf((candidate) => widthsOf(recordsBy(candidate, RECORDS_TO_JUDGE)));
  return { delimiter, records: [...recordsBy(delimiter, most)] };
}

function bestOf(widthsBy: (delimiter: string) => number[]): string {
  const candidates = DELIMITERS.flatMap((delimiter) => {
    const widths = widthsBy(delimiter);
    const start = widths.findIndex((width) => width > 1);
    const split = widths.filter((width) => width > 1).length;
    const score = split - (widths.length - start - split) * GAP_PENALTY;
    const isPlausible = start === 0 || (split > 1 && score > 0);
    return isPlausible ? [{ delimiter, score, cells: widths.reduce((sum, width) => sum + width) }] : [];
  });
  return candidates.sort((a, b) => b.score - a.score || b.cells - a.cells)[0]?.delimiter ?? ',';
}

/** The wrong separator can make quotes look broken, which only ends its evidence. */
function widthsOf(records: Iterable<CsvRecord>): number[] {
  const widths: number[] = [];
  try {
    for (const { cells } of records) widths.push(cells.length);
  } catch (error) {
    if (!(error instanceof LineamentError)) throw error;
  }
  return widths;
}
