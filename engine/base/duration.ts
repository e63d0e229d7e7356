import { count } from './prose';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A calendar unit counts as its longest, so that a monthly load is not late in a long month. */
const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|wks?|weeks?)$/, 7 * DAY],
  [/^(mos?|months?)$/, 31 * DAY],
  [/^quarters?$/, 92 * DAY],
  [/^(y|yrs?|years?)$/, 366 * DAY],
];

const CADENCES: [RegExp, number][] = [
  [/\bhourly\b/, HOUR],
  [/\b(daily|nightly|overnight|intraday)\b/, DAY],
  // From Friday to Monday.
  [/\b(weekdays?|(business|working|trading) days?|mon(day)?\W+(to )?fri(day)?)\b/, 3 * DAY],
  [/\bweekly\b/, 7 * DAY],
  [/\b(bi\W?weekly|fortnightly)\b/, 14 * DAY],
  [/\bmonthly\b/, 31 * DAY],
  [/\bbi\W?monthly\b/, 62 * DAY],
  [/\bquarterly\b/, 92 * DAY],
  [/\b(yearly|annual(ly)?)\b/, 366 * DAY],
];

const MAX_TEXT_LENGTH = 200;
const TERM = /(\d+(?:\.\d+)?)[ -]?([a-z]+)/g;
const RUN_OF_TERMS = /(?:\d+(?:\.\d+)?[ -]?[a-z]+ ?)+/g;
const ISO_DURATION = /^p(?=\d|t\d)([\d.ymwd]*)(?:t([\d.hms]+))?$/;

export function unitOf(word: string): number | undefined {
  return UNITS.find(([pattern]) => pattern.test(word))?.[1];
}

/** "36 hours", "1h 30m" or "PT6H" in milliseconds. Null for anything else. */
export function parseDuration(text: string): number | null {
  if (text.length > MAX_TEXT_LENGTH) return null;
  const plain = text
    .toLowerCase()
    .trim()
    .replaceAll(/(?<=\d),(?=\d{3})/g, '');
  const [, date, time = ''] = ISO_DURATION.exec(plain) ?? [];
  const terms = date === undefined ? plain : date.replace('m', 'mo') + time;
  if (terms === '' || terms.replace(TERM, '').trim() !== '') return null;
  const total = [...terms.matchAll(TERM)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (unitOf(unit) ?? Number.NaN),
    0,
  );
  return Number.isFinite(total) ? total : null;
}

/**
 * How old data may get under an SLA as people write it: "Daily", "every 6 hours", "Daily by 6am on weekdays".
 * Where the words allow several readings, the most lenient is the one that raises no false alarm.
 */
export function parseCadence(text: string, realTime: number): number | null {
  if (text.length > MAX_TEXT_LENGTH) return null;
  const words = text
    .toLowerCase()
    .replaceAll('_', ' ')
    .replace(/\bevery other\b/, '2')
    .replace(/\b(?:every|each|per|an?)(?= (?:minute|hour|day|week|month|quarter|year)\b)/, '1')
    .replace(/(\d+) (?:business|working|trading) days?/, (_, days) => `${withWeekends(Number(days))} days`);
  const readings = [
    parseDuration(words) ?? 0,
    ...(words.replaceAll(/(?<=\d),(?=\d{3})/g, '').match(RUN_OF_TERMS) ?? []).map(
      // "06h00" and the 6M of "P6M" are not spans of their own.
      (run) => (/^p\S+$|\b(at|by) \d+ ?h/.test(words) ? 0 : (parseDuration(run) ?? 0)),
    ),
    ...CADENCES.map(([pattern, span]) => (pattern.test(words) ? span : 0)),
    /\b(real\W?time|streaming|continuous(ly)?)\b/.test(words) ? realTime : 0,
  ];
  return Math.max(...readings) || null;
}

function withWeekends(workingDays: number): number {
  return workingDays + 2 * Math.ceil(workingDays / 5);
}

/** In the largest unit that does not hide a near miss: "25 hours", not "1 day". */
export function formatDuration(span: number): string {
  if (span >= 3 * DAY || (span > 0 && span % DAY === 0)) return count(Math.floor(span / DAY), 'day');
  if (span >= 3 * HOUR || (span > 0 && span % HOUR === 0)) return count(Math.floor(span / HOUR), 'hour');
  return span >= MINUTE
    ? count(Math.floor(span / MINUTE), 'minute')
    : count(Math.floor(span / 1000), 'second');
}

/** "2026-06-30". */
export function formatDay(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** "2026-06-30 08:00 UTC". */
export function formatMoment(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}
