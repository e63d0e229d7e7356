import { findingTask, reviewTask } from '@/engine/assistant/briefs';
import { lookUp } from '@/engine/assistant/look-up';
import { nominationTask } from '@/engine/assistant/shortlist';
import type { NominateTask, Task } from '@/engine/assistant/task';
import { type ChangeRequest, reviewChange } from '@/engine/change/review-change';
import type { Finding } from '@/engine/findings/finding';
import type { Policy } from '@/engine/policy/policy';
import type { ViewContext } from '@/engine/reports/views/view-context';

export const assistantQueries = {
  findingTask: (
    context: ViewContext,
    { job, finding }: { job: 'explain' | 'triage'; finding: Finding },
  ): Task => findingTask(context, job, finding),
  reviewTask: (
    context: ViewContext,
    { policy, now, ...request }: ChangeRequest & { policy: Policy; now: number },
  ): Task => reviewTask(context, reviewChange(context.catalog, policy, request, now)),
  // A snapshot keeps the policy that it was loaded with, and a veto must follow today's.
  nominationTask: (
    context: ViewContext,
    { policy, except }: { policy: Policy; except: string[] },
  ): NominateTask | null => nominationTask({ ...context, policy }, except),
  lookUp,
};
