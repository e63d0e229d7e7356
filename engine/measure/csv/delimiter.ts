import { isFilled } from './clean-cell';
import { type CsvRecord, RecordSplitter } from './records';

/** A tie goes to the earlier one, since commas are the likeliest to be inside values. */
const DELIMITERS = ['\t', ';', '|', ','];
const SEPARATOR_LINE = /^"?sep=([^"\r\n])"?[,;\t|]*(?:\r|\n|$)/i;
const QUOTED_CELL = /(?<=^|[\s,;|])"[^"]*(?:""[^"]*)*"/g;
const TO_JUDGE = { characters: 1 << 16, lines: 100 };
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
  const delimiter = declared ?? findDelimiter(text);
  const records: CsvRecord[] = [];
  for (const record of new RecordSplitter(fileName, delimiter).split(text, isWhole)) {
    if ((declared && record.line === 1) || !record.cells.some(isFilled)) continue;
    if (records.push(record) === most) break;
  }
  return { delimiter, records };
}

function findDelimiter(text: string): string {
  // What is inside quotes is no evidence.
  const bare = text.slice(0, TO_JUDGE.characters).replace(QUOTED_CELL, 'quoted');
  const lines = bare.split(/[\r\n]+/, TO_JUDGE.lines);
  const candidates = DELIMITERS.flatMap((delimiter) => {
    const rows = lines.map((line) => line.split(delimiter)).filter((cells) => cells.some(isFilled));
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
