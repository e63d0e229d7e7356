import { findingTask } from '@/engine/assistant/briefs';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { createViewContext } from '@/engine/reports/views/view-context';
import { scan } from '@/engine/scan/scan';
import { catalogOf } from './records';

export const contextOf = (records, policy = DEFAULT_POLICY) => createViewContext(catalogOf(records), policy);

/** The task for the catalog's first finding about labels. */
export function labelTask(context, job) {
  return findingTask(
    context,
    job,
    scan(context).findings.find(({ detector }) => detector === 'pii-regression'),
  );
}
