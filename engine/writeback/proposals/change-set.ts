import type { Fact } from '@/engine/writeback/change';
import type { Step } from './step';

/** Changes that a person can approve, and that belong to no finding. */
export interface ChangeSet {
  /** Names what is decided, such as one column's contract. Approvals of one topic are shown together. */
  topic: string;
  title: string;
  /** For the audit trail, where the approver gives none. */
  reason: string;
  steps: Step[];
}

/** A ticked step that adds a fact. With a `target`, its preview checks that the asset is still there. */
export function addition(fact: Fact, subject: string, more: Partial<Step> = {}): Step {
  const change = { fact, want: true, subject };
  return { change, target: null, role: 'record', isTicked: true, needs: null, group: null, ...more };
}
