import { expect, test } from 'vitest';
import { describePeriod, resolvePeriod, stepsOf } from './period';

const NOW = new Date('2026-12-15T10:00:00Z');
const resolve = (since, until, timeZone = 'UTC') => resolvePeriod({ since, until, timeZone }, NOW);

test.each([
  ['2026-11-01', '2026-11-30', 'UTC', '2026-11-01T00:00', '2026-12-01T00:00', '1 Nov 2026 to 30 Nov 2026'],
  [
    '2026-10-01',
    '2026-10-31',
    'Europe/Berlin',
    '2026-09-30T22:00',
    '2026-10-31T23:00',
    '1 Oct 2026 to 31 Oct 2026',
  ],
  ['2026-11-05', '2026-11-05', 'Asia/Kolkata', '2026-11-04T18:30', '2026-11-05T18:30', '5 Nov 2026'],
  // Santiago's clocks skip this day's midnight.
  ['2026-09-06', '2026-09-06', 'America/Santiago', '2026-09-06T04:00', '2026-09-07T03:00', '6 Sep 2026'],
  [
    '2026-11-01T09:00',
    '2026-11-02T00:00:00Z',
    'Asia/Tokyo',
    '2026-11-01T00:00',
    '2026-11-02T00:00',
    '1 Nov 2026, 09:00 to 2 Nov 2026, 09:00',
  ],
  [
    '2026-11-01T00:00:00-05:00',
    '2026-12-01T00:00:00Z',
    'UTC',
    '2026-11-01T05:00',
    '2026-12-01T00:00',
    '1 Nov 2026, 05:00 to 30 Nov 2026',
  ],
])('%s to %s in %s', (since, until, timeZone, start, end, words) => {
  const period = resolve(since, until, timeZone);
  expect(period).toEqual({ since: `${start}:00.000Z`, until: `${end}:00.000Z`, timeZone, isRunning: false });
  expect(describePeriod(period)).toBe(words);
});

test('a period ends no later than now, and one that has not begun is empty', () => {
  const running = { until: NOW.toISOString(), isRunning: true };
  expect(resolve('2026-12-01')).toMatchObject(running);
  expect(resolve('2026-12-01', '2026-12-31')).toMatchObject(running);
  expect(resolve('2027-01-01')).toMatchObject({ until: '2027-01-01T00:00:00.000Z', isRunning: true });
});

test.each([
  [['last month'], "The period's start must be an ISO date"],
  [['2026-02-30'], "The period's start must be an ISO date"],
  [['2026-11-01', '11/30/2026'], "The period's end must be an ISO date"],
  [['2026-11-01', ''], "The period's end must be an ISO date"],
  [['2026-11-02', '2026-11-01'], 'must end after it starts'],
  [['0000-01-01'], 'between the years 1000 and 9998'],
  [['9999-12-31T23:00:00-05:00'], 'between the years 1000 and 9998'],
  [['2026-11-01', null, 'Mars/Olympus'], 'Mars/Olympus is no time zone'],
])('%j is refused', (request, message) => {
  expect(() => resolve(...request)).toThrow(message);
});

test('steps follow the calendar of the time zone, and grow with the period', () => {
  expect(stepsOf(resolve('2026-10-24T12:00', '2026-10-26', 'Europe/Berlin'))).toEqual({
    unit: 'day',
    starts: ['2026-10-24T10:00:00.000Z', '2026-10-24T22:00:00.000Z', '2026-10-25T23:00:00.000Z'],
  });
  expect(['2026-10-01', '2026-01-01', '2000-01-01'].map((since) => stepsOf(resolve(since)).unit)).toEqual([
    'week',
    'month',
    'year',
  ]);
});
