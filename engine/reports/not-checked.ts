import { groupBy } from '@/engine/base/collections';
import type { NotChecked } from '@/engine/findings/finding';

/** Many detectors are stopped by one cause, and a reader wants it once. */
export function byReason<Gap extends Pick<NotChecked, 'detector' | 'reason'>>(
  gaps: readonly Gap[],
): (Gap & { detectors: string[] })[] {
  return [...groupBy(gaps, ({ reason }) => reason).values()].map((same) => ({
    ...(same[0] as Gap),
    detectors: same.map(({ detector }) => detector),
  }));
}
