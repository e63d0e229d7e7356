import { LineamentError } from '@/engine/base/errors';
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

/** An error loses its class between threads, so one that the user can fix is returned. */
export type Answer<Value> = { value: Value } | { problem: Pick<LineamentError, 'code' | 'message'> };

async function answer<Value>(work: () => Value | Promise<Value>): Promise<Answer<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof LineamentError) return { problem: { code: error.code, message: error.message } };
    throw error;
  }
}

export const fixQueries = {
  reviewForFix: ({ catalog }: LoadedSnapshot, { policy, ...request }: ChangeRequest & { policy: Policy }) =>
    answer(() => reviewChange(catalog, policy, request, Date.now())),

  planFix: (
    { catalog }: LoadedSnapshot,
    { review, settings }: { review: ChangeReview; settings: DbtSettings },
  ) =>
    answer(async (): Promise<DiffedFix> => {
      const planned = await planInProject(catalog, review, settings);
      return { ...planned, patch: patchOf(planned.plan.edits), hunks: planned.plan.edits.map(hunksOf) };
    }),
};
