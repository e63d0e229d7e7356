import { findingTask } from '@/engine/assistant/briefs';
import type { Task } from '@/engine/assistant/task';
import type { Job } from '../labels';
import type { Scenario } from '../scenarios/scenarios';

const GUIDANCE: Record<Job, string> = {
  explain: `This is an incident report for the asset's owner. Use plain words, and name the assets and columns that matter.
Say only what the input shows. A count is exact, and a list may be only its start. Do not rate the severity.`,
  triage: `Judge the severity yourself, by the harm and by how far it has got:
critical: act today. A report or a model is already broken or misled, or high-risk personal data is on show or has reached one.
high: act this week. Tables that others read are broken or wrong, or personal data that is high-risk or can single somebody out is mishandled.
medium: plan it. The harm is possible but has not happened, or it is mild, or little depends on it.
low: tidy up when convenient. Nothing depends on it, and nobody is put at risk.
In a close case, Tier_1 or heavy recent use tips it up, and no use and nothing downstream tips it down.
Give the facts that decide it, and do not quote this rubric.`,
};

/** What a teacher is asked. It lacks the detector's severity, or the teacher would copy that. */
export function blindTask({ context, finding }: Scenario, job: Job): Task {
  const task = findingTask(context, job, finding);
  const { severity: _, ...brief } = task.brief;
  return { ...task, brief, guidance: GUIDANCE[job] };
}
