import type { NotChecked } from '@/engine/findings/finding';
import { groupBy } from '@/engine/util/collections';

/** Many detectors are stopped by one cause, and a reader wants it once. */
export function byReason(gaps: readonly NotChecked[]): { detectors: string[]; reason: string }[] {
  return [...groupBy(gaps, ({ reason }) => reason)].map(([reason, same]) => ({
    reason,
    detectors: same.map(({ detector }) => detector),
  }));
}
