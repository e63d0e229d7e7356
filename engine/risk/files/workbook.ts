import { type CellValue, readXlsx, streamXlsxRows } from 'hucre/xlsx';
import { LineamentError } from '@/engine/base/errors';
import { listOf } from '@/engine/base/prose';
import { cleanCell, isFilled } from '../csv/clean-cell';
import { filledWidth } from '../csv/header';
import { findLayout, SAMPLE_ROWS } from '../csv/layout';
import type { CsvRecord } from '../csv/records';
import type { OnProgress } from '../progress';
import type { TableFile } from '../table/host';
import type { RecordFile } from '../table/record-source';
import type { CellType } from './format';
import { badFile, readHead } from './head';
import { textOf, typeOf } from './workbook-cells';
import { inspectColumns } from './workbook-columns';

const ROWS_PER_BATCH = 5_000;
/** A sheet does not say how long it is. This is about what a packed cell takes. */
const BYTES_PER_CELL = 5;
const MAX_LISTED = 10;
const MIN_TABLE_ROWS = 10;

/** The names of a workbook's sheets, with the hidden ones last. */
export async function sheetsOf(name: string, bytes: Uint8Array): Promise<string[]> {
  const [shown, hidden]: [string[], string[]] = [[], []];
  await readXlsx(bytes, {
    sheets(sheet) {
      (sheet.hidden || sheet.veryHidden ? hidden : shown).push(sheet.name);
      return false;
    },
  }).catch(() => Promise.reject(notAWorkbook(name)));
  return [...shown, ...hidden];
}

/** Opens the sheet that is asked for, or else the first that has a table on it. */
export async function openWorkbook(file: TableFile, wanted?: string): Promise<RecordFile> {
  const { bytes } = await readHead(file, file.size);
  const sheets = await sheetsOf(file.name, bytes);
  const candidates = wanted === undefined ? sheets : [findSheet(file.name, sheets, wanted)];
  const { sheet, first } = await findTable(file.name, bytes, candidates);
  const name = sheets.length > 1 ? `${file.name} (sheet "${sheet}")` : file.name;
  const sampleWidth = Math.max(0, ...first.map(({ cells }) => filledWidth(cells)));
  const layout = findLayout(
    name,
    first.map((record) => padded(record, sampleWidth)),
  );
  const numberFormats = await inspectColumns(name, bytes, sheet, layout);
  const cellTypes = layout.headers.map(() => new Set<CellType>());

  async function* records(onProgress?: OnProgress): AsyncGenerator<CsvRecord[]> {
    let batch: CsvRecord[] = [];
    for await (const { line, values } of rowsOf(file.name, bytes, sheet)) {
      for (const [position, value] of values.entries()) {
        const type = line > layout.headerLine && typeOf(value);
        if (type) cellTypes[position]?.add(type);
      }
      if (batch.push(padded({ line, cells: values.map(textOf) }, cellTypes.length)) < ROWS_PER_BATCH)
        continue;
      const fraction = Math.min(1, (line * cellTypes.length * BYTES_PER_CELL) / file.size);
      await onProgress?.({ label: 'Reading the sheet', fraction });
      yield batch;
      batch = [];
    }
    yield batch;
  }

  const others = sheets.filter((other) => other !== sheet).map((other) => `"${other}"`);
  const unread = `Only the sheet "${sheet}" was read. The workbook also has ${listOf(others, MAX_LISTED)}.`;
  return {
    name,
    format: { kind: 'workbook', sheet, cellTypes, numberFormats },
    layout,
    records,
    notes: () => (others.length > 0 ? [unread] : []),
  };
}

function findSheet(name: string, sheets: readonly string[], wanted: string): string {
  const fold = (sheet: string): string => cleanCell(sheet).toLowerCase();
  const found =
    sheets.find((sheet) => sheet === wanted) ?? sheets.find((sheet) => fold(sheet) === fold(wanted));
  if (found !== undefined) return found;
  const listed = listOf(
    sheets.map((sheet) => `"${sheet}"`),
    MAX_LISTED,
  );
  throw new LineamentError('not-found', `${name} has no sheet called "${wanted}". It has ${listed}.`);
}

/** A cover or a page of notes has few rows with more than one cell. */
async function findTable(
  name: string,
  bytes: Uint8Array,
  sheets: readonly string[],
): Promise<{ sheet: string; first: CsvRecord[] }> {
  let fullest = { sheet: sheets[0] ?? '', first: [] as CsvRecord[] };
  for (const sheet of sheets) {
    const first: CsvRecord[] = [];
    for await (const { line, values } of rowsOf(name, bytes, sheet)) {
      const cells = values.map(textOf);
      if (cells.some(isFilled) && first.push({ line, cells }) === SAMPLE_ROWS) break;
    }
    if (first.filter(({ cells }) => cells.filter(isFilled).length > 1).length >= MIN_TABLE_ROWS)
      return { sheet, first };
    if (first.length > fullest.first.length) fullest = { sheet, first };
  }
  return fullest;
}

async function* rowsOf(
  name: string,
  bytes: Uint8Array,
  sheet: string,
): AsyncGenerator<{ line: number; values: CellValue[] }> {
  try {
    for await (const { index, values } of streamXlsxRows(bytes, { sheet })) yield { line: index + 1, values };
  } catch {
    // The library's message may quote a cell.
    throw notAWorkbook(name);
  }
}

/** A sheet leaves out the empty cells at the end of a row. */
function padded({ line, cells }: CsvRecord, width: number): CsvRecord {
  return { line, cells: cells.concat(Array(Math.max(0, width - cells.length)).fill('')) };
}

function notAWorkbook(name: string): LineamentError {
  return badFile(name, 'is a damaged workbook, or another kind of zip archive. Save it as .xlsx or CSV');
}
