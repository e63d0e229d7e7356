export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

/** A cron expression as the form has it. Each repeat uses only the fields that it needs. */
export interface Cadence {
  repeat: 'hourly' | 'daily' | 'weekdays' | 'weekly' | 'cron';
  /** As in 06:30. */
  time: string;
  weekday: number;
  cron: string;
}

export const DEFAULT_CRON = '0 6 * * *';
const HOURLY = '0 * * * *';

export function cadenceOf(cron: string): Cadence {
  const [, minute, hour, days] = /^([0-5]?\d) (1?\d|2[0-3]) \* \* (\*|1-5|[0-6])$/.exec(cron) ?? [];
  if (!minute || !hour)
    return { repeat: cron === HOURLY ? 'hourly' : 'cron', time: '06:00', weekday: 1, cron };
  const repeat = days === '*' ? 'daily' : days === '1-5' ? 'weekdays' : 'weekly';
  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  return { repeat, time, weekday: repeat === 'weekly' ? Number(days) : 1, cron };
}

/** Empty while the time is. */
export function cronOf({ repeat, time, weekday, cron }: Cadence): string {
  if (repeat === 'cron') return cron;
  if (repeat === 'hourly') return HOURLY;
  const [hour, minute] = time.split(':').map(Number);
  return time && `${minute} ${hour} * * ${{ daily: '*', weekdays: '1-5', weekly: weekday }[repeat]}`;
}

/** Completes "Scanned …". */
export function describeCron(expression: string): string {
  const { repeat, time, weekday, cron } = cadenceOf(expression);
  return {
    hourly: 'every hour',
    daily: `every day at ${time}`,
    weekdays: `on weekdays at ${time}`,
    weekly: `every ${WEEKDAYS[weekday]} at ${time}`,
    cron: `on the cron schedule “${cron}”`,
  }[repeat];
}

export function formatRun(at: string, timeZone: string): string {
  const parts = {
    weekday: 'short',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
  } as const;
  const isThisYear = new Date(at).getFullYear() === new Date().getFullYear();
  const year = isThisYear ? undefined : 'numeric';
  return new Date(at).toLocaleString('en', { ...parts, year, hourCycle: 'h23', timeZone });
}
