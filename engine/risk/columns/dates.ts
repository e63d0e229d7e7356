import { fullYear, lastYearOf } from './short-years';

export interface CalendarDate {
  year: number;
  /** Null where nothing settles which number is the month. */
  month: number | null;
  day: number | null;
  /** The time of day as it was written, or an empty string. */
  time: string;
}

export interface DateReading {
  /** Null for a value that is no date. */
  dates: (CalendarDate | null)[];
  /** The first value that could have its day or its month first, or -1. */
  ambiguous: number;
  /** The first value whose year has two digits, or -1. */
  shortYear: number;
  /** The last of the hundred years that those were read as. */
  lastYear: number;
  /** How many of the spellings occur. */
  spellings: number;
}

export interface DateOptions {
  /** Admits a spreadsheet's day numbers, which only a column's name can tell from other numbers. */
  hasSerials?: boolean;
  /** Today, for dates of birth. */
  bornBy?: Date;
}

type Parts = Partial<Record<'year' | 'month' | 'day' | 'first' | 'second' | 'serial' | 'time', string>>;

const TIME =
  '(?:(?:T|,? +)(?<time>\\d\\d?:\\d\\d[\\d:.]*(?: ?[AP]M)?(?: ?(?:Z|UTC|[-+]\\d\\d:?\\d{0,2}))?))?';
const DAY = '(?<day>\\d\\d?)(?:st|nd|rd|th)?';
const MONTH = '(?<month>[a-z]{3,9})\\.?';
const YEAR = '(?<year>\\d{4}|\\d\\d)';
const WEEKDAY = '(?:[a-z]{3,9},? )?';

const SPELLINGS = [
  '(?<year>\\d{4})-(?<month>\\d\\d?)(?:-(?<day>\\d\\d?))?',
  '(?<year>\\d{4})[/.](?<month>\\d\\d?)[/.](?<day>\\d\\d?)',
  '(?<year>(?:19|20)\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)',
  // Wherever dates have dots, the day comes first.
  `(?<day>\\d\\d?)\\. ?(?<month>\\d\\d?)\\. ?${YEAR}`,
  `(?<first>\\d\\d?)[-/](?<second>\\d\\d?)[-/]${YEAR}`,
  `${WEEKDAY}${DAY}[-/. ]*${MONTH}[-/, ]*${YEAR}`,
  `${WEEKDAY}${MONTH}[- ]${DAY}[-, ]+${YEAR}`,
  `${MONTH}[- ](?<year>\\d{4})`,
  '(?<month>\\d\\d?)/(?<year>\\d{4})',
].map((spelling) => new RegExp(`^${spelling}${TIME}$`, 'i'));
const SERIAL = /^(?<serial>\d{4,5}(?:\.\d+)?)$/;

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);
const DAY_MS = 86_400_000;

export function dateOptionsOf({ family }: { family?: string | null }): DateOptions {
  return family === 'birth-date' ? { bornBy: new Date() } : {};
}

/** Reads a column's values together, because `03/04/1980` is settled by a `25/04/1980` elsewhere in it. */
export function readDates(values: readonly string[], { hasSerials, bornBy }: DateOptions = {}): DateReading {
  const patterns = hasSerials ? [...SPELLINGS, SERIAL] : SPELLINGS;
  const used = new Set<RegExp>();
  const parts = values.map((value): Parts | undefined => {
    for (const pattern of patterns) {
      const match = pattern.exec(value);
      if (!match) continue;
      used.add(pattern);
      return match.groups;
    }
    return undefined;
  });
  const hasDayFirst = parts.some((part) => Number(part?.first) > 12 && Number(part?.second) <= 12);
  const hasMonthFirst = parts.some((part) => Number(part?.second) > 12 && Number(part?.first) <= 12);
  const isDayFirst = hasDayFirst === hasMonthFirst ? null : hasDayFirst;
  const isShort = (part?: Parts): boolean => part?.year?.length === 2;
  const lastYear = lastYearOf(new Set(parts.filter(isShort).map((part) => Number(part?.year))), bornBy);
  const dates = parts.map((part) => {
    const date = part ? dateOf(part, isDayFirst, lastYear) : null;
    return date && bornBy && isShort(part) && isAfter(date, bornBy)
      ? { ...date, year: date.year - 100 }
      : date;
  });
  return {
    dates,
    ambiguous: dates.findIndex((date) => date?.month === null),
    shortYear: parts.findIndex((part, at) => dates[at] && isShort(part)),
    lastYear,
    spellings: used.size + Number(hasDayFirst && hasMonthFirst),
  };
}

/** Whether most values could be the day numbers that a spreadsheet leaves when a column loses its format. */
export function looksLikeSerials(values: readonly string[]): boolean {
  return values.filter((value) => /^\d{5}(\.\d+)?$/.test(value)).length > values.length / 2;
}

/** `1980-03-14`, `1980-03` or `1980-03-14 09:30`. Null if the month is not known. */
export function isoDate(date: CalendarDate | null | undefined): string | null {
  if (!date?.month) return null;
  const parts = [date.year, date.month, date.day].flatMap((part) =>
    part ? String(part).padStart(2, '0') : [],
  );
  return `${parts.join('-')} ${date.time}`.trimEnd();
}

function isAfter({ year, month, day }: CalendarDate, moment: Date): boolean {
  return new Date(year, (month ?? 1) - 1, day ?? 1) > moment;
}

function dateOf(parts: Parts, isDayFirst: boolean | null, lastYear: number): CalendarDate | null {
  const { serial, first, second, time = '' } = parts;
  if (serial) return dateOfSerial(serial);
  const written = Number(parts.year);
  const year = parts.year?.length === 2 ? fullYear(written, lastYear) : written;
  if (!first) return checked(year, monthOf(parts.month ?? ''), parts.day ? Number(parts.day) : null, time);

  const dayFirst = checked(year, Number(second), Number(first), time);
  const monthFirst = checked(year, Number(first), Number(second), time);
  if (!dayFirst || !monthFirst || dayFirst.month === monthFirst.month) return dayFirst ?? monthFirst;
  if (isDayFirst === null) return { year, month: null, day: null, time };
  return isDayFirst ? dayFirst : monthFirst;
}

function dateOfSerial(serial: string): CalendarDate {
  const [days, fraction = ''] = serial.split('.');
  const date = new Date(SERIAL_EPOCH + Number(days) * DAY_MS);
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    time: fraction,
  };
}

function monthOf(text: string): number {
  return Number(text) || MONTHS.findIndex((name) => name.startsWith(text.toLowerCase())) + 1;
}

function checked(year: number, month: number, day: number | null, time: string): CalendarDate | null {
  const isValid = month >= 1 && month <= 12 && (day === null || (day >= 1 && day <= 31));
  return isValid ? { year, month, day, time } : null;
}
