import { readXlsx } from 'hucre/xlsx';
import type { Layout } from '../csv/layout';
import { badFile } from './head';

const ROWS_INSPECTED = 50;
/** This unpacks the whole sheet at once, where reading its rows does not. */
const MAX_BYTES = 20e6;

/** Each column's number format, from its first cells. It refuses formulas that were never worked out. */
export async function inspectColumns(
  name: string,
  bytes: Uint8Array,
  sheet: string,
  { headerLine, headers }: Layout,
): Promise<(string | undefined)[]> {
  if (bytes.length > MAX_BYTES) return [];
  const { sheets } = await readXlsx(bytes, {
    sheets: [sheet],
    readStyles: true,
    maxRows: headerLine + ROWS_INSPECTED,
  });
  return headers.map((_, column) => {
    const cells = Array.from({ length: ROWS_INSPECTED }, (_, row) =>
      sheets[0]?.cells?.get(`${headerLine + row},${column}`),
    );
    const formulas = cells.filter((cell) => cell?.formula !== undefined);
    if (
      formulas.length > 0 &&
      formulas.every((cell) => (cell?.formulaResult ?? cell?.value ?? null) === null)
    )
      throw badFile(
        name,
        `has formulas with no results in column ${column + 1}. Open it in a spreadsheet, and save it again`,
      );
    return cells.find((cell) => cell && cell.value !== null)?.style?.numFmt;
  });
}
