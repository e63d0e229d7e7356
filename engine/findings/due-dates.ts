import { DAY } from '@/engine/base/duration';
import { count } from '@/engine/base/prose';
import { type Severity, weightOf } from '@/engine/base/severity';
import type { DueDatePolicy } from '@/engine/policy/due-date-policy';
import { needsAttention, type ScanEvent, type Standing } from './lifecycle';

export const DUE_FILTERS = ['overdue', 'soon'] as const;
export type DueFilter = (typeof DUE_FILTERS)[number];

export const SOON_DAYS = 7;

/** It runs while a finding needs attention, and otherwise keeps the days that were left. At most one is set. */
export interface Clock {
  dueAt: Date | null;
  daysLeft: number | null;
}

/** A due date is a whole day in UTC, so that everybody reads the same one. This is its last moment. */
export function endOfDay(now: number, daysAhead = 0): Date {
  return new Date((Math.floor(now / DAY) + daysAhead + 1) * DAY - 1);
}

/** 0 on the day itself, and negative once it is overdue. */
export function daysUntil(dueAt: number, now: number): number {
  return Math.floor(dueAt / DAY) - Math.floor(now / DAY);
}

export function describeDue(days: number): string {
  if (days < 0) return `${count(-days, 'day')} overdue`;
  return days === 0 ? 'Due today' : days === 1 ? 'Due tomorrow' : `Due in ${count(days, 'day')}`;
}

/** Counted from now. Null where the policy sets no limit. */
export function dueByPolicy(severity: Severity, policy: DueDatePolicy, now: number, grace = 0): Date | null {
  return policy[severity] === 0 ? null : endOfDay(now, policy[severity] + grace);
}

export interface ClockContext {
  policy: DueDatePolicy;
  now: number;
  /** What this scan finds was there before anybody kept time. */
  isStart: boolean;
}

/** A finding's clock after a scan that reports it. */
export function clockAfterScan(
  before: (Clock & { severity: Severity }) | undefined,
  after: Standing & { severity: Severity; event: ScanEvent | null },
  { policy, now, isStart }: ClockContext,
): Clock {
  if (!needsAttention(after)) {
    const daysLeft = before?.dueAt ? daysUntil(before.dueAt.getTime(), now) : (before?.daysLeft ?? null);
    return { dueAt: null, daysLeft };
  }
  const running = (dueAt: Date | null): Clock => ({ dueAt, daysLeft: null });
  const fresh = (): Date | null =>
    dueByPolicy(after.severity, policy, now, isStart || after.event === null ? policy.grace : 0);

  if (before?.dueAt) {
    const sooner =
      after.event === 'worsened' && weightOf(after.severity) > weightOf(before.severity) && fresh();
    return running(sooner && sooner < before.dueAt ? sooner : before.dueAt);
  }
  const isNews = after.event === 'regressed' || after.event === 'worsened';
  return running(!before || before.daysLeft === null || isNews ? fresh() : endOfDay(now, before.daysLeft));
}
