import { findingTask } from '@/engine/assistant/briefs';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { createAtlas } from '@/engine/reports/views/view-context';
import { scan } from '@/engine/scan/scan';
import { catalogOf } from './records';

export const atlasOf = (records, policy = DEFAULT_POLICY) => createAtlas(catalogOf(records), policy);

/** The task for the catalog's first finding about labels. */
export function labelTask(atlas, job) {
  return findingTask(
    atlas,
    job,
    scan(atlas).findings.find(({ detector }) => detector === 'pii-regression'),
  );
}
