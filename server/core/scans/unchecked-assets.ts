import { unique } from '@/engine/base/collections';
import { piiRegression } from '@/engine/detectors/pii-regression/pii-regression';
import type { NotChecked } from '@/engine/findings/finding';
import { POLICY } from '@/engine/scan/scan';
import type { UncheckedAssets } from '@/server/platform/db/generated/client';

export type Unchecked = Omit<UncheckedAssets, 'catalogId'>;

export function uncheckedIn(gaps: readonly NotChecked[]): Unchecked {
  const urnsIn = (some: readonly NotChecked[]): string[] => unique(some.flatMap(({ assets }) => assets));
  return {
    byAnyDetector: urnsIn(gaps),
    // What hides a missing label hides a class too.
    forPersonalData: urnsIn(gaps.filter(({ detector }) => [piiRegression.name, POLICY].includes(detector))),
  };
}
