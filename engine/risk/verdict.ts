import type { MeasurePolicy } from '@/engine/policy/measure-policy';
import type { Statistics } from './statistics';

/** Worst first. */
export const VERDICTS = ['critical', 'elevated', 'clear'] as const;

export type Verdict = (typeof VERDICTS)[number];

export type Thresholds = Pick<MeasurePolicy, 'k' | 'l' | 'criticalShare'>;

/** `distinctL` is the fewest values of the sensitive column in any group, where there is such a column. */
export function verdictOf(
  { total, minK, unique, belowK, distinctL }: Statistics & { distinctL?: number },
  { k, l, criticalShare }: Thresholds,
): Verdict {
  if (minK >= k && (distinctL === undefined || distinctL >= l)) return 'clear';
  // Divided, because 0.2 × 15 is a little more than 3.
  return unique > 0 && belowK / total >= criticalShare ? 'critical' : 'elevated';
}

export function isAtLeast(verdict: Verdict, floor: Verdict): boolean {
  return VERDICTS.indexOf(verdict) <= VERDICTS.indexOf(floor);
}
