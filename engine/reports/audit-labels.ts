type Progress = 'pending' | 'confirmed' | 'failed';

/** Changes to people and tokens have a trail of their own. A catalog's id has a hyphen, so none is this. */
export const TEAM_TRAIL = 'team';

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
  tracked: 'Tracked',
  observed: 'Observed',
  scanned: 'Scanned',
  imported: 'Imported',
  'scan-failed': 'Scan failed',
  cancelled: 'Cancelled',
  policy: 'Policy',
  declined: 'Declined',
  connection: 'Connection',
  access: 'Access',
  team: 'Team',
  removed: 'Removed',
  chained: 'Chained',
  measured: 'Measured',
  unmeasured: 'Not measured',
  reviewed: 'Reviewed',
  overridden: 'Overridden',
  built: 'Fix built',
  assigned: 'Assigned',
  unassigned: 'Unassigned',
  rescheduled: 'Due date moved',
  commented: 'Comment',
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
