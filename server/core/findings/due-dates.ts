import { DAY } from '@/engine/base/duration';
import { LineamentError } from '@/engine/base/errors';
import { SEVERITIES } from '@/engine/base/severity';
import { daysUntil, dueByPolicy, endOfDay } from '@/engine/findings/due-dates';
import { MAX_DAYS_AHEAD } from '@/engine/policy/due-date-policy';
import type { Caller, InCatalog } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { policyOf } from '@/server/core/policy/catalog-policy';
import { Prisma } from '@/server/platform/db/generated/client';
import { applyChange } from './apply-change';
import { IS_UNDECIDED, timestamp } from './finding-filter';

const today = (): Prisma.Sql => timestamp(endOfDay(Date.now()));

/** For the SET of a change that takes findings out of the inbox. */
export function pauseClock(): Prisma.Sql {
  return Prisma.sql`"dueAt" = NULL,
    "daysLeft" = coalesce(extract(epoch FROM "dueAt" - ${today()}) / ${DAY / 1000}::int, "daysLeft")::int`;
}

/**
 * For the SET of a change that brings back the findings for which `isBack` holds. A dismissal that has run out
 * counts from that day, however much later somebody looks.
 */
export function resumeClock(isBack: Prisma.Sql): Prisma.Sql {
  const from = Prisma.sql`least(day_end("dismissedUntil"), ${today()})`;
  return Prisma.sql`"dueAt" = CASE WHEN ${isBack} THEN ${from} + "daysLeft" * interval '24 hours' END,
    "daysLeft" = CASE WHEN NOT (${isBack}) THEN "daysLeft" END`;
}

/** `day` is a date, or null for what the policy gives a finding that is found today. Returns how many dates moved. */
export function moveDueDates(
  caller: Caller,
  { catalogId, ids, day, reason }: InCatalog & { ids: string[]; day: string | null; reason: string },
): Promise<number> {
  const now = Date.now();
  return caller.db.$transaction(async (tx) => {
    const chosen = day === null ? null : requireDueDate(day, now);
    const { dueDates } = policyOf(await lockCatalog(tx, catalogId), caller);
    const cases = SEVERITIES.map(
      (severity) =>
        Prisma.sql`WHEN ${severity} THEN ${timestamp(chosen ?? dueByPolicy(severity, dueDates, now))}`,
    );
    const dueAt = Prisma.sql`CASE severity::text ${Prisma.join(cases, ' ')} END`;
    return applyChange(tx, caller.actor, {
      catalogId,
      set: Prisma.sql`"dueAt" = ${dueAt}`,
      where: Prisma.sql`${IS_UNDECIDED} AND NOT accepted AND id = ANY(${ids}) AND "dueAt" IS DISTINCT FROM ${dueAt}`,
      event: 'rescheduled',
      note: reason,
      suffix: Prisma.sql`coalesce(to_char("dueAt" AT TIME ZONE 'UTC', '" (due "YYYY-MM-DD")"'), ' (no due date)')`,
    });
  });
}

function requireDueDate(day: string, now: number): Date {
  const days = daysUntil(Date.parse(day), now);
  if (days < 0) throw new LineamentError('bad-input', 'A due date cannot be in the past. Days end in UTC.');
  if (days > MAX_DAYS_AHEAD)
    throw new LineamentError(
      'bad-input',
      'That is over five years away. Accept the finding into the backlog instead.',
    );
  return endOfDay(now, days);
}
