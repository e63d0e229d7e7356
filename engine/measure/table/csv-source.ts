import { LineamentError } from '@/engine/errors';
import { formatNumber } from '@/engine/util/prose';
import { isFilledSql } from '../csv/clean-cell';
import type { Layout } from '../csv/layout';
import { LONGEST_RECORD } from '../csv/records';
import { lineOfRow, RowReader, TOTAL_LABELS } from '../csv/rows';
import { NotUtf8 } from '../csv/text';
import { quoteCell } from '../csv/write';
import type { OnProgress } from '../progress';
import { type Database, isOutOfMemory, sqlColumn, sqlString, type TableFile } from './host';
import type { Source } from './source';

/** Finding a line means reading up to it again, so a later row is given by its number. */
const LAST_ROW_WITH_LINE = 200_000;
/** A character takes up to three bytes, and a quote is doubled. */
const LONGEST_TIDY_LINE = LONGEST_RECORD * 4;

/**
 * DuckDB reads a plain file directly, in its strict mode, with nothing guessed. Any other file is first copied
 * into that form, which is slower, but knows each line's number and so can name the one at fault.
 */
export class CsvSource implements Source {
  readonly name: string;
  readonly headers: string[];
  readonly headerLine: number;
  readonly sample: string[][];

  constructor(
    private readonly database: Database,
    private readonly file: TableFile,
    private layout: Layout,
  ) {
    this.name = file.name;
    ({ headers: this.headers, headerLine: this.headerLine, sample: this.sample } = this.layout);
  }

  async load(positions: readonly number[], onProgress: OnProgress): Promise<string[]> {
    // Into a table, because a plain query in DuckDB-WASM ends at a bad row without an error.
    const create = (from: string): Promise<boolean> =>
      succeeds(
        this.database.run(
          `CREATE OR REPLACE TEMP TABLE cells AS SELECT ${positions.map(sqlColumn)} FROM ${from}`,
        ),
      );

    if (this.layout.isPlain && (await create(this.plainRows()))) return this.layout.notes;
    const { path, notes } = await this.tidy(onProgress);
    const options = `header = false, delim = ',', new_line = '\\n', max_line_size = ${LONGEST_TIDY_LINE}, buffer_size = ${LONGEST_TIDY_LINE * 4}`;
    if (await create(this.readCsv(path, options))) return [...this.layout.notes, ...notes];
    throw new LineamentError(
      'bad-input',
      `${this.name} could not be read as CSV, though each line is well formed.`,
    );
  }

  async locate(row: number): Promise<string> {
    const line = row < LAST_ROW_WITH_LINE ? await lineOfRow(this.file, this.layout, row) : undefined;
    return line === undefined ? `row ${formatNumber(row + 1)}` : `line ${line}`;
  }

  /** Fails on a blank row and on what may be totals, so that those files take the way that reports them. */
  private plainRows(): string {
    const columns = this.headers.map((_, position) => sqlColumn(position));
    const first = sqlColumn(0);
    return `${this.readCsv(this.file.path, `header = true, delim = ${sqlString(this.layout.delimiter)}`)}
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
    const reader = new RowReader(withProgress(this.file, onProgress), this.layout);
    async function* lines(): AsyncGenerator<string> {
      for await (const rows of reader.batches())
        yield rows.map(({ cells }) => `${cells.map(quoteCell).join(',')}\n`).join('');
    }
    try {
      return { path: await this.file.saveCopy(lines()), notes: reader.notes() };
    } catch (error) {
      if (!(error instanceof NotUtf8)) throw error;
      this.layout = { ...this.layout, encoding: 'windows-1252' };
      return this.tidy(onProgress);
    }
  }
}

function withProgress(file: TableFile, onProgress: OnProgress): TableFile {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let done = 0;
    for await (const chunk of file.chunks()) {
      await onProgress({ label: 'Checking each line', fraction: done / file.size });
      done += chunk.length;
      yield chunk;
    }
  }
  return { ...file, chunks };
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
