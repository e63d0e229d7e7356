import { findingTask, reviewTask } from '@/engine/assistant/briefs';
import { lookUp } from '@/engine/assistant/look-up';
import { nominationTask } from '@/engine/assistant/shortlist';
import type { NominateTask, Task } from '@/engine/assistant/task';
import { LineamentError } from '@/engine/base/errors';
import { type ChangeRequest, reviewChange } from '@/engine/change/review-change';
import type { Finding } from '@/engine/findings/finding';
import type { Policy } from '@/engine/policy/policy';
import type { ViewContext } from '@/engine/reports/views/view-context';

export const assistantQueries = {
  findingTask: (
    context: ViewContext,
    { job, finding }: { job: 'explain' | 'triage'; finding: Finding },
  ): Task => findingTask(context, job, finding),
  /** An error loses its class between threads, so one that the user can fix comes back as its message. */
  reviewTask(
    context: ViewContext,
    { policy, now, ...request }: ChangeRequest & { policy: Policy; now: number },
  ): Task | string {
    try {
      return reviewTask(context, reviewChange(context.catalog, policy, request, now));
    } catch (error) {
      if (error instanceof LineamentError) return error.message;
      throw error;
    }
  },
  // A snapshot keeps the policy that it was loaded with, and a veto must follow today's.
  nominationTask: (
    context: ViewContext,
    { policy, except }: { policy: Policy; except: string[] },
  ): NominateTask | null => nominationTask({ ...context, policy }, except),
  lookUp,
};
