import type { WriteSheet } from 'hucre';
import { truncate } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';

export const WORKBOOK_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';

/** A date is shown as it reads in UTC. */
export type Cell = string | number | Date | null;

/** Excel refuses a file with a longer one. */
const MAX_CELL = 32_767;
const WIDTHS = { least: 14, date: 18, most: 48 };
const WRAPPED = { alignment: { wrapText: true, vertical: 'top' } } as const;
const HEADING = { ...WRAPPED, font: { bold: true } };
const DATE = { ...WRAPPED, numFmt: 'yyyy-mm-dd hh:mm' };

/** Text is written as text, so none can be a formula. */
export function sheetOf(
  name: string,
  header: readonly string[],
  body: readonly (readonly Cell[])[],
): WriteSheet {
  const rows = [header, ...body].map((row) =>
    row.map((cell) => (typeof cell === 'string' ? truncate(printable(cell.toWellFormed()), MAX_CELL) : cell)),
  );
  const widest = WIDTHS.most * (header.length > 2 ? 1 : 2);
  const columns = header.map((_, at) => {
    if (rows.some((row) => row[at] instanceof Date)) return { width: WIDTHS.date, style: DATE };
    const width = rows.reduce((most, row) => Math.max(most, String(row[at] ?? '').length + 2), WIDTHS.least);
    return { width: Math.min(width, widest), style: WRAPPED };
  });
  const cells: WriteSheet['cells'] = new Map(
    header.map((value, at) => [`0,${at}`, { value, style: HEADING }]),
  );
  // hucre writes plain text such as #N/A as an error.
  for (const [line, row] of rows.entries())
    for (const [at, text] of row.entries())
      if (typeof text === 'string' && text.startsWith('#'))
        cells.set(`${line},${at}`, { richText: [{ text }], style: WRAPPED });
  return { name, rows, columns, cells, freezePane: { rows: 1, columns: 1 } };
}

export async function writeWorkbook(sheets: WriteSheet[]): Promise<Uint8Array> {
  const { writeXlsx } = await import('hucre/xlsx');
  return writeXlsx({ sheets });
}
