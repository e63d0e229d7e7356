import { expect, test } from 'vitest';
import { cadenceOf, cronOf, describeCron } from './cadence';

test.each([
  ['0 * * * *', 'every hour'],
  ['5 0 * * *', 'every day at 00:05'],
  ['30 23 * * 1-5', 'on weekdays at 23:30'],
  ['0 6 * * 0', 'every Sunday at 06:00'],
  ['*/15 8-18 * * 1-5', 'on the cron schedule “*/15 8-18 * * 1-5”'],
])('%s is %s, and comes back from the form as it was', (cron, words) => {
  expect([describeCron(cron), cronOf(cadenceOf(cron))]).toEqual([words, cron]);
});
