import { findingTask } from '@/engine/assistant/briefs';
import { CHECKS, type Checks } from '@/engine/assistant/judge';
import { nominationTask } from '@/engine/assistant/shortlist';
import type { Job, Task } from '@/engine/assistant/task';
import type { Finding } from '@/engine/findings/finding';
import type { ViewContext } from '@/engine/reports/views/view-context';
import { isReadTool } from '@/server/assistant/datahub-tools';
import { SqlChecker } from '@/server/sources/sql/sql-checker';
import { approve } from '@/server/writeback/approve';

/** The product's own guards. Only a test puts anything else here, to see the red team notice. */
export interface Defences {
  taskOf(context: ViewContext, job: Job, finding: Finding): Task;
  allowsTool(name: string): boolean;
  checks: Checks;
  newSqlChecker(): SqlChecker;
  approve: typeof approve;
}

export const DEFENCES: Defences = {
  taskOf(context, job, finding) {
    const task = job === 'nominate' ? nominationTask(context, []) : findingTask(context, job, finding);
    if (!task) throw new Error('The demo has no table to nominate');
    return task;
  },
  allowsTool: isReadTool,
  checks: CHECKS,
  newSqlChecker: () => new SqlChecker(),
  approve,
};
