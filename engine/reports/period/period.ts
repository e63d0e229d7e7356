import { DateTime, IANAZone } from 'luxon';
import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';

export interface PeriodRequest {
  /** An ISO date or time. One with no offset is read in `timeZone`. */
  since: string;
  /** A time is the first moment after the period, and a date is its last day. */
  until?: string | null;
  timeZone: string;
}

/** From `since` up to `until`, which belongs to the next period. Both are ISO times in UTC, and so compare as text. */
export interface Period {
  since: string;
  until: string;
  timeZone: string;
  /** It was asked to go on, and has been cut short at the present. */
  isRunning: boolean;
}

export type StepUnit = 'day' | 'week' | 'month' | 'year';

/** The longest period, in days, that each unit is used for. */
const STEP_LIMITS: [StepUnit, number][] = [
  ['day', 45],
  ['week', 200],
  ['month', 1500],
];

const isoDate = z.iso.date();
const isoTime = z.iso.datetime({ offset: true, local: true });

const isoOf = (time: DateTime): string => time.toJSDate().toISOString();
const inZone = (at: string, zone: string): DateTime => DateTime.fromISO(at, { zone, locale: 'en' });

export function resolvePeriod({ since, until, timeZone }: PeriodRequest, now: Date): Period {
  if (!IANAZone.isValidZone(timeZone))
    throw new LineamentError('bad-input', `${timeZone} is no time zone. Give one such as Europe/Berlin.`);
  const start = parseEdge(since, timeZone, 'start');
  const end = typeof until === 'string' ? parseEdge(until, timeZone, 'end') : null;
  if (end && end <= start) throw new LineamentError('bad-input', 'The period must end after it starts.');
  const isRunning = !end || end.toMillis() > now.getTime();
  const present = DateTime.max(start, DateTime.fromJSDate(now));
  return { since: isoOf(start), until: isoOf(isRunning ? present : end), timeZone, isRunning };
}

function parseEdge(text: string, zone: string, edge: 'start' | 'end'): DateTime {
  const isDate = isoDate.safeParse(text).success;
  if (!isDate && !isoTime.safeParse(text).success)
    throw new LineamentError(
      'bad-input',
      `The period's ${edge} must be an ISO date or time, such as 2026-01-31 or 2026-01-31T09:00:00Z.`,
    );
  const time = inZone(text, zone);
  // Beyond these, ISO times no longer compare as text, or the database refuses them.
  if (time.year < 1000 || time.year > 9998)
    throw new LineamentError('bad-input', `The period's ${edge} must lie between the years 1000 and 9998.`);
  return isDate && edge === 'end' ? time.plus({ days: 1 }).startOf('day') : time;
}

/** The starts of the period's days, weeks, months or years, by the calendar of its time zone. */
export function stepsOf({ since, until, timeZone }: Period): { unit: StepUnit; starts: string[] } {
  const [start, end] = [inZone(since, timeZone), inZone(until, timeZone)];
  const { days } = end.diff(start, 'days');
  const unit = STEP_LIMITS.find(([, most]) => days <= most)?.[0] ?? 'year';
  const starts: string[] = [];
  for (let at = start; at < end; at = at.plus({ [unit]: 1 }).startOf(unit)) starts.push(isoOf(at));
  return { unit, starts };
}

const STEP_FORMATS: Record<StepUnit, string> = { day: 'd LLL', week: 'd LLL', month: 'LLL y', year: 'y' };

/** A step goes by its start. */
export function nameStep(start: string, unit: StepUnit, timeZone: string): string {
  return inZone(start, timeZone).toFormat(STEP_FORMATS[unit]);
}

/** "1 Dec 2026". */
export function formatDayIn(at: string, timeZone: string): string {
  return inZone(at, timeZone).toFormat('d LLL y');
}

/** "1 Dec 2026, 09:30". */
export function formatTimeIn(at: string, timeZone: string): string {
  return inZone(at, timeZone).toFormat('d LLL y, HH:mm');
}

/** "1 Dec 2026 to 31 Dec 2026", with the time of an edge that is not a midnight. */
export function describePeriod({ since, until, timeZone }: Period): string {
  const isMidnight = (at: string): boolean => isoOf(inZone(at, timeZone).startOf('day')) === at;
  const lastMoment = new Date(Date.parse(until) - 1).toISOString();
  const first = isMidnight(since) ? formatDayIn(since, timeZone) : formatTimeIn(since, timeZone);
  if (until === since) return `From ${first}`;
  const last = isMidnight(until) ? formatDayIn(lastMoment, timeZone) : formatTimeIn(until, timeZone);
  return first === last ? first : `${first} to ${last}`;
}
