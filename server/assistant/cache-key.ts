import type { ModelSettings } from '@/engine/assistant/model-settings';
import { promptOf } from '@/engine/assistant/prompt';
import type { Task } from '@/engine/assistant/task';
import { digestOf } from '@/engine/base/digest';

/** The whole task is in it, since two findings can read alike to a model and a policy can change. */
export function cacheKeyOf(task: Task, { provider, url, model, usesTools }: ModelSettings): string {
  const mayLookUp = usesTools && task.job === 'triage';
  return digestOf(JSON.stringify([provider, url, model, mayLookUp, promptOf(task).system, task]));
}
