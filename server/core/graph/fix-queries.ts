import type { ChangeReview } from '@/engine/change/review';
import { type ChangeRequest, reviewChange } from '@/engine/change/review-change';
import { type Hunk, hunksOf, patchOf } from '@/engine/dbt-fix/patch';
import type { Policy } from '@/engine/policy/policy';
import type { DbtSettings } from '@/server/sources/dbt/read-project';
import type { LoadedSnapshot } from './loaded-snapshot';
import { type PlannedFix, planInProject } from './plan-in-project';

export interface DiffedFix extends PlannedFix {
  patch: string;
  /** Those of each edit, in order. */
  hunks: Hunk[][];
}

export const fixQueries = {
  reviewForFix: ({ catalog }: LoadedSnapshot, { policy, ...request }: ChangeRequest & { policy: Policy }) =>
    reviewChange(catalog, policy, request, Date.now()),

  async planFix(
    { catalog }: LoadedSnapshot,
    { review, settings }: { review: ChangeReview; settings: DbtSettings },
  ): Promise<DiffedFix> {
    const planned = await planInProject(catalog, review, settings);
    return { ...planned, patch: patchOf(planned.plan.edits), hunks: planned.plan.edits.map(hunksOf) };
  },
};
