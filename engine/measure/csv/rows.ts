import { count } from '@/engine/util/prose';
import { cleanCell, isFilled } from './clean-cell';
import type { Layout } from './layout';
import { type CsvRecord, faultAt, RecordSplitter } from './records';
import { decode, type ReadableFile } from './text';

/** How the first cell of a totals row is spelled. With more than five, DuckDB would test them by a slow join. */
export const TOTAL_LABELS = ['Total', 'TOTAL', 'Totals', 'Grand Total', 'Grand total'];

/** What a UTF-8 accent or quotation mark turns into when it is read as Windows-1252. */
const MISREAD_UTF8 = /Ã[¡-¿]|â€/;

/** Reads the rows under the header, each with one cell for each column, or fails at the first that has not. */
export class RowReader {
  private blankRows = 0;
  private misreadLine: number | undefined;
  private last: CsvRecord | undefined;

  constructor(
    private readonly file: ReadableFile,
    private readonly layout: Layout,
  ) {}

  async *batches(): AsyncGenerator<CsvRecord[]> {
    const splitter = new RecordSplitter(this.file.name, this.layout.delimiter);
    for await (const text of decode(this.file, this.layout.encoding))
      yield this.rowsAmong(splitter.split(text, false));
    yield this.rowsAmong(splitter.split('', true));
  }

  /** What a person should know about the rows read so far. */
  notes(): string[] {
    const { blankRows, misreadLine, last } = this;
    return [
      this.layout.encoding === 'windows-1252' && 'The file is not UTF-8, so it was read as Windows-1252.',
      misreadLine &&
        `Line ${misreadLine} seems to be UTF-8 after all, so the file mixes encodings, and an accented value may count as two. Save it again in one.`,
      blankRows > 0 && `${count(blankRows, 'blank row was', 'blank rows were')} skipped.`,
      TOTAL_LABELS.includes(cleanCell(last?.cells[0] ?? '')) &&
        `Line ${last?.line} looks like totals, and was counted as a row. Remove it if it is not one.`,
    ].filter((note) => typeof note === 'string');
  }

  private rowsAmong(records: Iterable<CsvRecord>): CsvRecord[] {
    const { headerLine, headers } = this.layout;
    const rows: CsvRecord[] = [];
    for (const record of records) {
      if (record.line <= headerLine) continue;
      if (!record.cells.some(isFilled)) this.blankRows++;
      else rows.push(record.cells.length === headers.length ? record : this.withoutSpareCells(record));
    }
    if (this.layout.encoding === 'windows-1252')
      this.misreadLine ??= rows.find(({ cells }) => cells.some((cell) => MISREAD_UTF8.test(cell)))?.line;
    this.last = rows.at(-1) ?? this.last;
    return rows;
  }

  private withoutSpareCells({ line, cells }: CsvRecord): CsvRecord {
    const { headerLine, headers } = this.layout;
    const isShort = cells.length < headers.length;
    if (!isShort && !cells.slice(headers.length).some(isFilled))
      return { line, cells: cells.slice(0, headers.length) };
    const advice = isShort
      ? 'Complete the row, or remove it'
      : 'Put quotes around a value that holds the separator, or name the extra column';
    throw faultAt(
      this.file.name,
      line,
      `has ${count(cells.length, 'value')}, but the header on line ${headerLine} has ${count(headers.length, 'column')}. ${advice}`,
    );
  }
}

/** The line on which a row starts. Rows count from 0. */
export async function lineOfRow(
  file: ReadableFile,
  layout: Layout,
  row: number,
): Promise<number | undefined> {
  let before = 0;
  for await (const batch of new RowReader(file, layout).batches()) {
    if (row < before + batch.length) return batch[row - before]?.line;
    before += batch.length;
  }
  return undefined;
}
