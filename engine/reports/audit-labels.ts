type Progress = 'pending' | 'confirmed' | 'failed';

/** What the audit trail calls each action. */
export const AUDIT_LABELS = {
  approved: 'Approved',
  undone: 'Undone',
  closed: 'Closed',
  restored: 'Restored',
  recorded: 'Recorded',
  retried: 'Retried',
  sent: 'Sent',
  confirmed: 'Confirmed',
  unneeded: 'Already in place',
  failed: 'Failed',
  verified: 'Verified',
  ineffective: 'Still found',
  regressed: 'Regressed',
  dismissed: 'Dismissed',
  expired: 'Expired',
  reopened: 'Reopened',
  accepted: 'Accepted',
  scanned: 'Scanned',
  imported: 'Imported',
  'scan-failed': 'Scan failed',
  cancelled: 'Cancelled',
  policy: 'Policy',
  connection: 'Connection',
  measured: 'Measured',
  unmeasured: 'Not measured',
  reviewed: 'Reviewed',
  overridden: 'Overridden',
  built: 'Fix built',
  assigned: 'Assigned',
  unassigned: 'Unassigned',
  automation: 'Automation',
  triaged: 'Triaged',
  signed: 'Signed off',
} as const;

export type AuditAction = keyof typeof AUDIT_LABELS;

type Unconfirmed = Record<Exclude<Progress, 'confirmed'>, string>;

const WRITING: Unconfirmed = { pending: 'Writing', failed: 'Write failed' };

/** These only ask for writes, so they go by another name until the catalog has confirmed them all. */
export const UNCONFIRMED_LABELS: Partial<Record<AuditAction, Unconfirmed>> = {
  approved: WRITING,
  undone: { pending: 'Undoing', failed: 'Undo failed' },
  closed: WRITING,
  restored: WRITING,
  recorded: WRITING,
  retried: { pending: 'Retrying', failed: 'Retry failed' },
};

/** `writes` is how far the writes that the entry asked for have got. */
export function auditLabel(action: AuditAction, writes: Progress | null): string {
  return (writes && writes !== 'confirmed' && UNCONFIRMED_LABELS[action]?.[writes]) || AUDIT_LABELS[action];
}
