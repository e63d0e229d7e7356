import { append } from '@/engine/base/collections';
import { parseDuration } from '@/engine/base/duration';
import { count } from '@/engine/base/prose';
import type { Aspects } from './aspects/schemas';
import type { AspectStore } from './aspects/store';
import { dataChangeOf, plausibleTime } from './aspects/times';
import type { DataChange } from './types';

/** A run of `dbt source freshness`, which DataHub's dbt connector keeps as an assertion. */
export interface FreshnessCheck {
  /** Its thresholds, as the custom properties that dbt's own artifacts are translated to. */
  properties: Record<string, string>;
  change: DataChange | null;
}

/** By the URN of the dataset that each checks. See make_assertion_from_freshness in DataHub. */
export function findFreshnessChecks(store: AspectStore): Map<string, FreshnessCheck[]> {
  const checks = new Map<string, FreshnessCheck[]>();
  for (const { assertionInfo: info, assertionRunEvent: run, status } of store.entities.values()) {
    const dataset = info?.customAssertion?.entity;
    if (!dataset || status?.removed) continue;
    const stated = info.customProperties;
    const thresholds = (['warn_after', 'error_after'] as const).flatMap((name): [string, string][] => {
      const [amount, period] = [stated?.[`${name}_count`], stated?.[`${name}_period`]];
      return amount && period ? [[`freshness_${name}`, count(amount, period)]] : [];
    });
    if (thresholds.length === 0) continue;
    const limit = Math.min(...thresholds.map(([, text]) => parseDuration(text) ?? Infinity));
    append(checks, dataset, { properties: Object.fromEntries(thresholds), change: changeOfRun(run, limit) });
  }
  return checks;
}

function changeOfRun(run: Aspects['assertionRunEvent'], limit: number): DataChange | null {
  const result = run?.result?.nativeResults;
  const [at, observedAt] = [plausibleTime(result?.max_loaded_at), plausibleTime(run?.timestampMillis)];
  if (at === null || observedAt === null) return null;
  // A run that passed though its times say otherwise was judged by other thresholds, and proves nothing.
  return result?.status === 'pass' && observedAt - at > limit ? null : { at, observedAt };
}

/** The latest change that any alias or check knows of. */
export function lastChangeOf(
  members: readonly Aspects[],
  checks: readonly FreshnessCheck[],
  { isView, takenAt }: { isView: boolean; takenAt: number | null },
): DataChange | null {
  if (checks.length === 0 && !members.some(({ operation }) => operation)) return null;
  const reported = members.flatMap(({ operation }): DataChange[] => {
    const at = dataChangeOf(operation);
    // Creating a table fills it, while creating a view only defines it.
    if (at === null || (isView && operation?.operationType === 'CREATE')) return [];
    return [{ at, observedAt: operation?.observedAt === undefined ? takenAt : operation.observedAt }];
  });
  const changes = [...reported, ...checks.flatMap(({ change }) => change ?? [])];
  return changes.sort((a, b) => b.at - a.at || (b.observedAt ?? 0) - (a.observedAt ?? 0))[0] ?? null;
}
