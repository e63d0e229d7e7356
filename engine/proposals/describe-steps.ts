import { groupBy } from '@/engine/util/collections';
import { count, listOf } from '@/engine/util/prose';
import type { PreviewedStep } from './preview';

/** "Add the tag PII: 3 places". */
export function describeSteps(steps: readonly Pick<PreviewedStep, 'action' | 'subject'>[]): string {
  const groups = [...groupBy(steps, ({ action }) => action)];
  const subjects = new Set(steps.map(({ subject }) => subject));
  const actions = groups.map(([action], at) =>
    at === 0 ? action : action.charAt(0).toLowerCase() + action.slice(1),
  );
  return `${listOf(actions, 1)}: ${subjects.size === 1 ? [...subjects][0] : count(subjects.size, 'place')}`;
}
