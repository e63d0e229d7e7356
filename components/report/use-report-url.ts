import { DateTime } from 'luxon';
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { useEffect } from 'react';
import { SEVERITIES } from '@/engine/base/severity';
import { DATA_CLASSES, LABEL_STATES } from '@/engine/privacy/data-classes';
import type { PeriodRequest } from '@/engine/reports/period/period';
import { SCAN_OUTCOMES } from '@/engine/reports/period/period-report';
import { LIST_NAMES, type ListChoice } from '@/engine/reports/period/select-lines';

const PERIOD = { since: parseAsString, until: parseAsString, timeZone: parseAsString };

const CHOICE = {
  list: parseAsStringLiteral(LIST_NAMES),
  team: parseAsString,
  severity: parseAsStringLiteral(SEVERITIES),
  step: parseAsInteger,
  outcome: parseAsStringLiteral(SCAN_OUTCOMES),
  dataClass: parseAsStringLiteral(DATA_CLASSES),
  label: parseAsStringLiteral(LABEL_STATES),
};

/** The first and last day of the calendar's present unit, or of the one `back` before it. */
export function datesOf(
  unit: 'month' | 'quarter' | 'year',
  back: number,
  timeZone: string,
): { since: string; until: string } {
  const day = DateTime.now()
    .setZone(timeZone)
    .minus({ [unit]: back });
  return { since: day.startOf(unit).toISODate() ?? '', until: day.endOf(unit).toISODate() ?? '' };
}

/** This month, unless the URL says otherwise. It is written there in full, so that a link means the same to all. */
export function usePeriod(): [PeriodRequest, (change: Partial<PeriodRequest>) => void] {
  const [given, set] = useQueryStates(PERIOD);
  const timeZone = given.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { since, until } =
    given.since === null ? datesOf('month', 0, timeZone) : { ...given, since: given.since };
  const isWhole = given.since !== null && given.timeZone !== null;
  useEffect(() => {
    if (!isWhole) set({ since, until, timeZone });
  }, [isWhole, since, until, timeZone, set]);
  return [{ since, until, timeZone }, set];
}

/** The list that is open, if any. */
export function useListChoice(): [ListChoice | null, (choice: ListChoice | null) => void] {
  const [{ list, ...narrowing }, set] = useQueryStates(CHOICE, { history: 'push' });
  return [list && { list, ...narrowing }, set];
}
