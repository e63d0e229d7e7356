import { pick } from '@/engine/base/collections';
import type { PreviewedStep } from './preview';

/** Null if one of them would no longer do what its preview showed. */
export function tickedSteps(
  steps: readonly PreviewedStep[],
  digests: ReadonlySet<string>,
): PreviewedStep[] | null {
  const ticked = steps.filter(({ digest }) => digests.has(digest));
  return ticked.length < digests.size ? null : ticked;
}

export function objectionTo(steps: readonly PreviewedStep[]): string | null {
  const blocked = steps.find(({ obstacle }) => obstacle !== null);
  if (blocked) return `${blocked.subject}: ${blocked.obstacle}`;
  return steps.every(({ isAlreadySo }) => isAlreadySo) ? 'There is nothing to change.' : null;
}

/** What the approver saw, for the audit trail. */
export function receiptOf(steps: readonly PreviewedStep[]): object {
  return { preview: steps.map((step) => pick(step, ['action', 'subject', 'before', 'after'])) };
}
