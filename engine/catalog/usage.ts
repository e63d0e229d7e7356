import { isPresent, memoizeWeakly } from '@/engine/base/collections';
import { DAY } from '@/engine/base/duration';
import type { Aspects } from './aspects/schemas';
import type { AspectStore } from './aspects/store';
import { bucketsOf, USAGE_WINDOW, type UsageBucket } from './aspects/usage-buckets';
import { lookupOf } from './column-lookup';
import type { Asset, Column } from './types';

/** A few days' counts would miss what is read weekly. */
const WEEKS = 21 * DAY;

/** What the month of usage ends at: when the source was taken, or failing that its last count. */
export function endOfUsage(store: AspectStore): number {
  if (store.takenAt !== null) return store.takenAt;
  let end = 0;
  for (const aspects of store.entities.values()) {
    const latest =
      aspects.datasetUsageStatistics ?? aspects.chartUsageStatistics ?? aspects.dashboardUsageStatistics;
    end = Math.max(end, latest?.timestampMillis ?? 0);
  }
  return end;
}

/** The queries or views of an asset's aliases in the month up to `end`. Older counts say nothing of today. */
export function usageOf(members: readonly Aspects[], end: number): Pick<Asset, 'usage' | 'queries'> {
  const months = members.map((member) => queriesOf(member, end)).filter(isPresent);
  const counts = [
    ...months.map(({ total }) => total),
    ...members.map((member) => otherUsesOf(member, end)).filter(isPresent),
  ];
  if (counts.length === 0) return { usage: null, queries: null };
  return { usage: Math.max(...counts), queries: months.sort((a, b) => b.total - a.total)[0] ?? null };
}

function isCurrent({ timestampMillis }: Pick<UsageBucket, 'timestampMillis'>, end: number): boolean {
  return end - (timestampMillis ?? end) <= USAGE_WINDOW;
}

function queriesOf({ monthUsage, datasetUsageStatistics }: Aspects, end: number): Asset['queries'] {
  const month = monthUsage?.isHidden ? undefined : monthUsage;
  if (!month && !datasetUsageStatistics) return null;
  const buckets: UsageBucket[] = month
    ? [month]
    : bucketsOf(datasetUsageStatistics).filter((bucket) => isCurrent(bucket, end));
  const total = buckets.reduce((sum, { totalSqlQueries }) => sum + (totalSqlQueries ?? 0), 0);
  const fields = buckets.flatMap(({ fieldCounts }) => fieldCounts ?? []);
  const span = month?.span ?? (buckets[0]?.timestampMillis ?? 0) - (buckets.at(-1)?.timestampMillis ?? 0);
  const spansWeeks = span >= WEEKS;
  if (total === 0 && fields.length === 0 && !spansWeeks) return null;
  return {
    total,
    fields,
    end,
    spansWeeks,
    isOneAccount: month ? month.uniqueUserCount === 1 : hasOneUser(buckets),
  };
}

function hasOneUser(buckets: readonly UsageBucket[]): boolean {
  const busy = buckets.filter(({ totalSqlQueries, fieldCounts }) => totalSqlQueries || fieldCounts?.length);
  const users = new Set(busy.flatMap(({ userCounts }) => userCounts ?? []).map(({ user }) => user));
  return users.size === 1 && busy.every(({ userCounts }) => userCounts?.length);
}

function otherUsesOf(aspects: Aspects, end: number): number | null {
  const { usageFeatures: month } = aspects;
  if (month) return Math.max(month.usageCountLast30Days ?? 0, month.viewCountLast30Days ?? 0);
  const latest = aspects.chartUsageStatistics ?? aspects.dashboardUsageStatistics;
  // It may be one day's count, and an idle day shows nothing.
  return latest && isCurrent(latest, end) ? latest.viewsCount || null : null;
}

const countsOf = memoizeWeakly((asset: Asset) => {
  const counts = new Map<Column, number>();
  for (const { fieldPath, count } of asset.queries?.fields ?? []) {
    const column = lookupOf(asset).find(fieldPath);
    if (column && count) counts.set(column, (counts.get(column) ?? 0) + count);
  }
  return counts;
});

/** How many queries of the month named a column. It is zero only where weeks of counts name other columns. */
export function queriesOfColumn(column: Column): number | null {
  if (!column.asset.queries) return null;
  const counts = countsOf(column.asset);
  return counts.get(column) ?? (counts.size > 0 && column.asset.queries.spansWeeks ? 0 : null);
}
