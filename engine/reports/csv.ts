import { stringify } from 'csv-stringify/browser/esm/sync';

/** Excel cannot hold a longer cell, and spills the rest into the next row. */
export const MAX_CELL_LENGTH = 32_000;

type Row = readonly (string | number | null)[];

/** CSV that a spreadsheet opens as text: a cell that starts like a formula is prefixed with a quote. */
export function toCsv(header: readonly string[], rows: readonly Row[]): string {
  return csvLines([header, ...rows]);
}

/** A part of such a file. */
export function csvLines(rows: readonly Row[]): string {
  return stringify(
    rows.map((row) => row.map(withoutControls)),
    {
      escape_formulas: true,
      record_delimiter: '\r\n',
      quoted_match: /[\r\n;\t]/,
    },
  );
}

/** CSV is also printed to terminals. */
function withoutControls(cell: string | number | null): string | number | null {
  return typeof cell === 'string' ? cell.replace(/[^\P{Cc}\t\r\n]/gu, '\ufffd') : cell;
}
