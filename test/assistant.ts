import { findingTask } from '@/engine/assistant/briefs';
import { scan } from '@/engine/findings/scan';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { createAtlas } from '@/engine/views/atlas';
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
