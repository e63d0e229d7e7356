import { LineamentError } from '@/engine/base/errors';
import { formatNumber } from '@/engine/base/prose';
import { isFilledSql } from '../csv/clean-cell';
import type { Layout } from '../csv/layout';
import { MAX_RECORD_LENGTH } from '../csv/records';
import { type Records, RowReader, TOTAL_LABELS } from '../csv/rows';
import { quoteCell } from '../csv/write';
import type { FileFormat } from '../files/format';
import type { OnProgress } from '../progress';
import { type Database, isOutOfMemory, sqlColumn, sqlString, type TableFile } from './host';
import type { Source } from './source';

/** Finding a line means reading up to it again, so a later row is given by its number. */
const LAST_ROW_WITH_LINE = 200_000;
/** A character takes up to three bytes, and a quote is doubled. */
const MAX_TIDY_LINE_LENGTH = MAX_RECORD_LENGTH * 4;

/** A CSV file or a sheet, whose start has been read. */
export interface RecordFile {
  name: string;
  format: FileFormat;
  layout: Layout;
  /** The separator, if DuckDB can be given the file as it is. */
  plainDelimiter?: string;
  records(onProgress?: OnProgress): Records;
  /** On how it was read, once its records have been. */
  notes(): string[];
}

/**
 * DuckDB reads a plain file directly, in its strict mode, with nothing guessed. Any other file is first copied
 * into that form, which is slower, but knows each line's number and so can name the one at fault.
 */
export class RecordSource implements Source {
  readonly name: string;
  readonly format: FileFormat;
  readonly headers: string[];
  readonly headerLine: number;
  readonly sample: string[][];
  private tidied: { path: string; notes: string[] } | undefined;
  private readonly lines: number[] = [];

  constructor(
    private readonly database: Database,
    private readonly file: TableFile,
    private readonly content: RecordFile,
  ) {
    ({ name: this.name, format: this.format } = content);
    ({ headers: this.headers, headerLine: this.headerLine, sample: this.sample } = content.layout);
  }

  async load(positions: readonly number[], onProgress: OnProgress): Promise<string[]> {
    // Into a table, because a plain query in DuckDB-WASM ends at a bad row without an error.
    const create = (from: string): Promise<boolean> =>
      succeeds(
        this.database.run(
          `CREATE OR REPLACE TEMP TABLE cells AS SELECT ${positions.map(sqlColumn)} FROM ${from}`,
        ),
      );

    const { layout, plainDelimiter } = this.content;
    if (plainDelimiter && !this.tidied && (await create(this.plainRows(plainDelimiter)))) return layout.notes;
    this.tidied ??= await this.tidy(onProgress);
    const options = `header = false, delim = ',', new_line = '\\n', max_line_size = ${MAX_TIDY_LINE_LENGTH}, buffer_size = ${MAX_TIDY_LINE_LENGTH * 4}`;
    if (await create(this.readCsv(this.tidied.path, options))) return [...layout.notes, ...this.tidied.notes];
    throw new LineamentError(
      'bad-input',
      `${this.name} could not be read as CSV, though each line is well formed.`,
    );
  }

  async locate(row: number): Promise<string> {
    if (row >= this.lines.length && row < LAST_ROW_WITH_LINE) {
      const reader = new RowReader(this.name, this.content.layout);
      for await (const _ of this.notingLines(reader)) if (row < this.lines.length) break;
    }
    const line = row < LAST_ROW_WITH_LINE ? this.lines[row] : undefined;
    return line === undefined ? `row ${formatNumber(row + 1)}` : `line ${line}`;
  }

  private async *notingLines(reader: RowReader, onProgress?: OnProgress): AsyncGenerator<string[][]> {
    let row = 0;
    for await (const batch of reader.batches(this.content.records(onProgress))) {
      for (const { line } of batch) if (row < LAST_ROW_WITH_LINE) this.lines[row++] = line;
      yield batch.map(({ cells }) => cells);
    }
  }

  /** Fails on a blank row and on what may be totals, so that those files take the way that reports them. */
  private plainRows(delimiter: string): string {
    const columns = this.headers.map((_, position) => sqlColumn(position));
    const first = sqlColumn(0);
    return `${this.readCsv(this.file.path, `header = true, delim = ${sqlString(delimiter)}`)}
      WHERE CASE
        WHEN ${first} IN (${TOTAL_LABELS.map(sqlString)}) THEN error('totals')
        WHEN ${first} BETWEEN '!' AND '~' OR ${isFilledSql(`concat(${columns})`)} THEN true
        ELSE error('blank')
      END`;
  }

  private readCsv(path: string, options: string): string {
    const columns = this.headers.map((_, position) => sqlString(sqlColumn(position)));
    return `read_csv(${sqlString(path)}, ${options}, columns = {${columns.map((column) => `${column}: 'VARCHAR'`)}},
      force_not_null = [${columns}], auto_detect = false, strict_mode = true, quote = '"', escape = '"',
      compression = 'none', hive_partitioning = false)`;
  }

  private async tidy(onProgress: OnProgress): Promise<{ path: string; notes: string[] }> {
    const reader = new RowReader(this.name, this.content.layout);
    const batches = this.notingLines(reader, onProgress);
    async function* text(): AsyncGenerator<string> {
      for await (const rows of batches)
        yield rows.map((cells) => `${cells.map(quoteCell).join(',')}\n`).join('');
    }
    const { path } = await this.file.saveCopy('tidy', text());
    return { path, notes: [...this.content.notes(), ...reader.notes()] };
  }
}

async function succeeds(statement: Promise<void>): Promise<boolean> {
  try {
    await statement;
    return true;
  } catch (error) {
    if (isOutOfMemory(error)) throw error;
    return false;
  }
}
