import { stringify } from 'csv-stringify/browser/esm/sync';

/** CSV that a spreadsheet opens as text: a cell that starts like a formula is prefixed with a quote. */
export function toCsv(
  header: readonly string[],
  rows: readonly (readonly (string | number | null)[])[],
): string {
  return stringify([header, ...rows], {
    escape_formulas: true,
    record_delimiter: '\r\n',
    quoted_match: /[\r\n;\t]/,
  });
}
