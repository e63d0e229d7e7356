import { count } from '@/engine/base/prose';
import { cleanCell, isFilled } from './clean-cell';
import type { Layout } from './layout';
import { type CsvRecord, faultAt } from './records';

/** How the first cell of a totals row is spelled. With more than five, DuckDB would test them by a slow join. */
export const TOTAL_LABELS = ['Total', 'TOTAL', 'Totals', 'Grand Total', 'Grand total'];

/** Every record of a file or a sheet, in batches. */
export type Records = AsyncIterable<Iterable<CsvRecord>>;

/** Reads the rows under the header, each with one cell for each column, or fails at the first that has not. */
export class RowReader {
  private blankRows = 0;
  private last: CsvRecord | undefined;

  constructor(
    private readonly fileName: string,
    private readonly layout: Layout,
  ) {}

  async *batches(records: Records): AsyncGenerator<CsvRecord[]> {
    for await (const batch of records) yield this.rowsAmong(batch);
  }

  /** What a person should know about the rows read so far. */
  notes(): string[] {
    const { blankRows, last } = this;
    return [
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
      this.fileName,
      line,
      `has ${count(cells.length, 'value')}, but the header on line ${headerLine} has ${count(headers.length, 'column')}. ${advice}`,
    );
  }
}
