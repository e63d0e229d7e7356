import { expect, test } from 'vitest';
import { nextRun, nextRuns } from './next-runs';

/** As the scheduler finds them: each from just after the one before. */
function runsFrom(start, cron, timeZone) {
  const runs = [new Date(start)];
  while (runs.length < 4) runs.push(nextRun({ cron, timeZone }, new Date(Number(runs.at(-1)) + 1500)));
  return runs.slice(1).map((run) => run.toISOString().slice(5, 16));
}

test.each([
  [
    'on weekdays',
    '2026-01-02T00:00Z',
    '30 6 * * 1-5',
    'Asia/Kolkata',
    ['01-02T01:00', '01-05T01:00', '01-06T01:00'],
  ],
  [
    'at a time that the clocks skip',
    '2026-03-28T00:00Z',
    '30 2 * * *',
    'Europe/Paris',
    ['03-28T01:30', '03-29T01:30', '03-30T00:30'],
  ],
  [
    'once at a time that comes twice',
    '2026-10-24T00:00Z',
    '30 2 * * *',
    'Europe/Paris',
    ['10-24T00:30', '10-25T00:30', '10-26T01:30'],
  ],
  [
    'every hour of the longest night',
    '2026-10-24T23:30Z',
    '0 * * * *',
    'Europe/Paris',
    ['10-25T00:00', '10-25T01:00', '10-25T02:00'],
  ],
])('a schedule runs %s', (_, start, cron, timeZone, expected) => {
  expect(runsFrom(start, cron, timeZone)).toEqual(expected);
});

test.each([
  ['* * * * * *', 'UTC', 'five fields'],
  ['daily', 'UTC', 'five fields'],
  ['61 * * * *', 'UTC', 'names no time'],
  ['0 0 30 2 *', 'UTC', 'names no time'],
  ['0 0 31 2,4 *', 'UTC', 'names no time'],
  ['0 6 * * *', 'Mars/Olympus', 'not a time zone'],
])('%s in %s is refused', (cron, timeZone, cause) => {
  expect(() => nextRuns({ cron, timeZone }, new Date(), 1)).toThrow(cause);
});
