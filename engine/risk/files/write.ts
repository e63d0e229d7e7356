import iconv from 'iconv-lite';
import { LineamentError } from '@/engine/base/errors';
import { formatNumber } from '@/engine/base/prose';
import { inertCell } from '../csv/write';
import { type CsvFormat, ENCODINGS, type FileFormat, type WorkbookFormat } from './format';
import { chunksOf } from './streams';
import { cellOf } from './workbook-cells';

/** The name of the sheet that was read may itself be somebody's. */
const SHEET_NAME = 'Mitigated';

export interface Rows {
  headers: string[];
  /** For each column, its position in the file that was read. */
  origins: number[];
  count: number;
  batches: AsyncIterable<string[][]>;
}

export function writeRows(rows: Rows, format: FileFormat): AsyncIterable<Uint8Array> {
  return format.kind === 'csv' ? writeCsv(rows, format) : writeWorkbook(rows, format);
}

async function* writeCsv({ headers, batches }: Rows, format: CsvFormat): AsyncGenerator<Uint8Array> {
  const { encoding, delimiter, hasBom, hasSeparatorLine } = format;
  const encoder = iconv.getEncoder(encoding, {
    addBOM: hasBom,
    invalidCharHandler() {
      throw new LineamentError(
        'bad-input',
        `A value has a letter that ${ENCODINGS[encoding] ?? encoding} lacks. Save the file and its hierarchies as UTF-8.`,
      );
    },
  });
  const encode = (text: string): Uint8Array => encoder.write(text) ?? new Uint8Array();
  const lineOf = (cells: string[]): string =>
    `${cells.map((cell) => inertCell(cell, delimiter)).join(delimiter)}\n`;
  yield encode(`${hasSeparatorLine ? `sep=${delimiter}\n` : ''}${lineOf(headers)}`);
  for await (const batch of batches) yield encode(batch.map(lineOf).join(''));
}

async function* writeWorkbook(
  { headers, origins, count, batches }: Rows,
  { cellTypes, numberFormats }: WorkbookFormat,
): AsyncGenerator<Uint8Array> {
  const { writeXlsxStream, XLSX_MAX_ROWS_PER_SHEET } = await import('hucre/xlsx');
  if (count >= XLSX_MAX_ROWS_PER_SHEET)
    throw new LineamentError(
      'bad-input',
      `A sheet cannot hold ${formatNumber(count)} rows. Write a CSV file.`,
    );
  const types = origins.map((position) => cellTypes[position]);
  async function* cells(): AsyncGenerator<ReturnType<typeof cellOf>[]> {
    yield headers;
    for await (const batch of batches)
      for (const row of batch) yield row.map((text, at) => cellOf(text, types[at]));
  }
  // A date in a narrow column shows as ####.
  const columns = headers.map((header, at) => ({
    width: Math.max(header.length + 2, 18),
    numFmt: numberFormats[origins[at] ?? -1],
  }));
  yield* chunksOf(writeXlsxStream(cells(), { name: SHEET_NAME, columns, freezePane: { rows: 1 } }));
}
