import { unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { listActions } from '@/engine/writeback/change';
import type { PreviewedStep } from './preview';

/** "Add the tag PII: 3 places". */
export function describeSteps(steps: readonly Pick<PreviewedStep, 'action' | 'subject'>[]): string {
  const subjects = unique(steps.map(({ subject }) => subject));
  const where = subjects.length === 1 ? subjects[0] : count(subjects.length, 'place');
  return `${listActions(steps.map(({ action }) => action))}: ${where}`;
}
