type Progress = 'pending' | 'confirmed' | 'failed';

/** What is recorded about an approval. */
export interface ApprovalFacts {
  kind: 'approval' | 'undo' | 'closing' | 'bookkeeping';
  /** Of its own writes. */
  status: Progress;
  /** What the detector said on a fresh read. */
  verdict: 'verified' | 'ineffective' | 'regressed' | null;
  /** Of the writes that take it back, if somebody has asked for that. */
  undoStatus: Progress | null;
}

export type Outcome = Progress | NonNullable<ApprovalFacts['verdict']> | 'undoing' | 'undo-failed' | 'undone';

const UNDO_OUTCOMES = { pending: 'undoing', failed: 'undo-failed', confirmed: 'undone' } as const;

/** What has become of an approval, as opposed to what was asked for. Every screen takes its word from here. */
export function outcomeOf({ kind, status, verdict, undoStatus }: ApprovalFacts): Outcome {
  if (kind === 'undo') return UNDO_OUTCOMES[status];
  if (undoStatus) return UNDO_OUTCOMES[undoStatus];
  return (status === 'confirmed' && verdict) || status;
}
