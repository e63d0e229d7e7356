import type { ApprovalRequest, ApprovalResult, Consent } from '@/server/writeback/approve';
import type { ChangeSetResult } from '@/server/writeback/change-sets';
import type { ProposalPreview, ProposalRequest } from '@/server/writeback/preview-proposals';

export type StepView = ProposalPreview['steps'][number];

/** What the analyst has changed about a proposal. */
export interface Draft {
  choices: Omit<ProposalRequest, 'id'>;
  /** By the step's key. */
  ticks: Readonly<Record<string, boolean>>;
  reason?: string;
}

export const EMPTY_DRAFT: Draft = { choices: {}, ticks: {} };

export function isTicked(step: StepView, { ticks }: Draft): boolean {
  return step.obstacle === null && (ticks[step.key] ?? step.isTicked);
}

export function withTicks(draft: Draft, steps: readonly StepView[], isOn: boolean): Draft {
  return { ...draft, ticks: { ...draft.ticks, ...Object.fromEntries(steps.map(({ key }) => [key, isOn])) } };
}

export function countChanges({ steps }: Pick<ProposalPreview, 'steps'>, draft: Draft): number {
  return steps.filter((step) => isTicked(step, draft) && !step.isAlreadySo).length;
}

export function consentTo({ basis, steps }: Pick<ProposalPreview, 'basis' | 'steps'>, draft: Draft): Consent {
  const digests = steps.filter((step) => isTicked(step, draft)).map(({ digest }) => digest);
  return { basis, digests, reason: draft.reason };
}

export function requestOf(preview: ProposalPreview, draft: Draft): ApprovalRequest {
  return { ...draft.choices, id: preview.id, ...consentTo(preview, draft) };
}

const HAS_CHANGED =
  'Nothing was written: the catalog has changed since your preview. Check the updated preview, then approve again.';

export function problemOf(result: ApprovalResult | ChangeSetResult | null | undefined): string | null {
  if (result?.outcome === 'changed') return HAS_CHANGED;
  return result?.outcome === 'refused' ? result.reason : null;
}
