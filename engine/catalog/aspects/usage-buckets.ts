import { uniqueBy } from '@/engine/base/collections';
import { DAY } from '@/engine/base/duration';
import type { Aspect } from './schemas';

type Statistics = Aspect<'datasetUsageStatistics'>;
export type UsageBucket = Omit<Statistics, 'earlier'>;

/** From the start of the oldest daily bucket of a month to the end of the newest. */
export const USAGE_WINDOW = 31 * DAY;

export function bucketsOf(statistics: Statistics | undefined): UsageBucket[] {
  if (!statistics) return [];
  const { earlier, ...latest } = statistics;
  return [latest, ...(earlier ?? [])];
}

/** Usage comes a day at a time, in any order. This keeps the last month of it, and a day that is sent again once. */
export function mergeUsage(held: Statistics | undefined, fresh: Statistics): Statistics {
  const startOf = ({ timestampMillis }: UsageBucket): number => timestampMillis ?? 0;
  const [latest = fresh, ...rest] = uniqueBy([...bucketsOf(fresh), ...bucketsOf(held)], startOf).sort(
    (a, b) => startOf(b) - startOf(a),
  );
  const earlier = rest.filter((bucket) => startOf(latest) - startOf(bucket) <= USAGE_WINDOW);
  return earlier.length > 0 ? { ...latest, earlier } : latest;
}
