import cronParser from 'cron-parser';
import { LineamentError } from '@/engine/base/errors';

export interface Timing {
  /** Five fields: minute, hour, day of the month, month and day of the week. */
  cron: string;
  timeZone: string;
}

/** The first `count` runs after a moment. Refuses a timing that is wrong, or never comes round. */
export function nextRuns({ cron, timeZone }: Timing, after: Date, count: number): Date[] {
  const refuse = (message: string): LineamentError => new LineamentError('bad-input', message);
  if (!isTimeZone(timeZone)) throw refuse(`“${timeZone}” is not a time zone. Give one such as Europe/Paris.`);
  if (cron.trim().split(/\s+/).length !== 5)
    throw refuse(
      'A cron expression has five fields: minute, hour, day of the month, month and day of the week.',
    );
  try {
    const runs = cronParser.parseExpression(cron.trim(), { currentDate: after, tz: timeZone });
    return Array.from({ length: count }, () => runs.next().toDate());
  } catch {
    throw refuse(`“${cron}” names no time. For 06:30 on weekdays, give 30 6 * * 1-5.`);
  }
}

export function nextRun(timing: Timing, after: Date): Date {
  return nextRuns(timing, after, 1)[0] as Date;
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
