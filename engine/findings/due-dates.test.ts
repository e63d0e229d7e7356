import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { clockAfterScan, daysUntil, describeDue, endOfDay } from './due-dates';

const now = Date.parse('2026-03-01T23:30:00Z');
const running = (days, severity = 'high') => ({ dueAt: endOfDay(now, days), daysLeft: null, severity });
const paused = (daysLeft) => ({ dueAt: null, daysLeft, severity: 'high' });

test.each([
  ['a new one gets its days', undefined, { event: 'opened' }, {}, running(30)],
  ["a first scan's get grace", undefined, { event: 'opened' }, { isStart: true }, running(60)],
  ['so does one that never had a date', paused(null), {}, {}, running(60)],
  ['a date stays, whatever the policy says now', running(-3), {}, {}, running(-3)],
  ['it stays when the finding eases', running(5), { severity: 'low' }, {}, running(5)],
  ['and when it gains a column', running(200), { event: 'worsened' }, {}, running(200)],
  ['a rise brings it forward', running(20), { event: 'worsened', severity: 'critical' }, {}, running(7)],
  ['and never puts it off', running(2), { event: 'worsened', severity: 'critical' }, {}, running(2)],
  ['being set aside stops the clock', running(-3), { status: 'dismissed' }, {}, paused(-3)],
  ['it stays stopped in the backlog', paused(4), { accepted: true }, {}, paused(4)],
  ['it runs on when the finding is reopened', paused(-3), { event: 'reopened' }, {}, running(-3)],
  ['a regression starts afresh', paused(-3), { status: 'regressed', event: 'regressed' }, {}, running(30)],
  ['so does one that comes back worse', paused(-3), { event: 'worsened' }, {}, running(30)],
  ['0 days means no date', undefined, { event: 'opened' }, { policy: { high: 0, grace: 30 } }, paused(null)],
])('%s', (_, before, after, context, { dueAt, daysLeft }) => {
  const found = { status: 'open', accepted: false, severity: 'high', event: null, ...after };
  const time = { policy: DEFAULT_POLICY.dueDates, now, isStart: false, ...context };
  expect(clockAfterScan(before, found, time)).toEqual({ dueAt, daysLeft });
});

test('a finding is overdue from the first moment after its day', () => {
  const dueAt = endOfDay(now).getTime();
  expect(new Date(dueAt).toISOString()).toBe('2026-03-01T23:59:59.999Z');
  expect([dueAt, dueAt + 1].map((time) => describeDue(daysUntil(dueAt, time)))).toEqual([
    'Due today',
    '1 day overdue',
  ]);
});
