import type { CellValue } from 'hucre/xlsx';
import type { CellType } from './format';

// A cell becomes the text that is counted, and that text becomes the same cell again.

/** A spreadsheet shows no more, and the digits beyond are noise from binary fractions. */
const SIGNIFICANT_DIGITS = 15;
const DATE = /^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d{3})?)?$/;

export function typeOf(value: CellValue): CellType | null {
  if (value instanceof Date) return 'date';
  if (typeof value === 'number') return 'number';
  return typeof value === 'boolean' ? 'boolean' : null;
}

export function textOf(value: CellValue): string {
  if (value instanceof Date) {
    const text =
      value
        .toJSON()
        ?.replace('T', ' ')
        .replace(/(\.000)?Z$/, '') ?? '';
    // A time of day is stored as a moment on the day before the calendar starts.
    return value.getUTCFullYear() < 1900
      ? text.replace(/^1899-12-3[01] /, '')
      : text.replace(' 00:00:00', '');
  }
  if (typeof value === 'number')
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(SIGNIFICANT_DIGITS)));
  return typeof value === 'boolean' ? String(value).toUpperCase() : (value ?? '');
}

/** Only a type that the column held, so that a code such as `10001` that was text stays text. */
export function cellOf(text: string, types: ReadonlySet<CellType> | undefined): CellValue {
  if (text === '') return null;
  const readings = [
    types?.has('number') && Number.isFinite(Number(text)) ? Number(text) : null,
    types?.has('date') && DATE.test(text)
      ? new Date(`${text.replace(' ', 'T')}${text.includes(' ') ? 'Z' : ''}`)
      : null,
    types?.has('date') && /^\d\d:/.test(text) ? new Date(`1899-12-31T${text}Z`) : null,
    types?.has('boolean') ? text === 'TRUE' : null,
  ];
  return readings.find((cell) => textOf(cell) === text) ?? text;
}
