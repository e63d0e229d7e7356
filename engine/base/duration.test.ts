import { expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import { DAY, HOUR, MINUTE, parseCadence } from './duration';

const REAL_TIME = 7 * MINUTE;

test.each([
  ['Real-time', REAL_TIME],
  ['NEAR_REAL_TIME', REAL_TIME],
  ['Hourly', HOUR],
  ['Daily by 6am', DAY],
  ['daily at 06:00 UTC', DAY],
  ['Daily, on weekdays', 3 * DAY],
  ['2 business days', 4 * DAY],
  ['Bi-weekly', 14 * DAY],
  ['every 6 hours', 6 * HOUR],
  ['every other day', 2 * DAY],
  ['once a week', 7 * DAY],
  ['1-2 days', 2 * DAY],
  ['24h', DAY],
  ['1h 30m', 90 * MINUTE],
  ['1,440 minutes', DAY],
  ['PT6H', 6 * HOUR],
  ['P1M', 31 * DAY],
  ['by 06h00', null],
  ['99.9%', null],
  ['24', null],
  ['0 hours', null],
  ['Best effort', null],
])('an SLA of %s allows %s ms', (text, span) => {
  expect(parseCadence(text, REAL_TIME)).toBe(span);
});

test.each([
  { freshness: { grace: 'soon' } },
  { freshness: { grace: '-1 hour' } },
  { freshness: { realTime: '0 minutes' } },
  { freshness: { realTime: 15 } },
  { tiers: [{ name: 'Gold', freshness: '24' }] },
  { tiers: [{ name: 'Gold', freshness: '-3 days' }] },
])('the policy refuses %j', (policy) => {
  expect(() => parsePolicy(policy, 'It')).toThrow('Give a duration');
});
