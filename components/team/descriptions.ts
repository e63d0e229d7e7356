import type { Role, Scope } from '@/engine/base/permissions';

export const ROLE_DESCRIPTIONS: Record<Role, string> = {
  viewer: 'Reads findings, lineage and the audit trail, and comments.',
  approver: 'Scans, triages, approves writes and edits the policy.',
  admin:
    'Does all that an approver does, sees every catalog, and manages access, connections, automatic writes and people.',
};

export const SCOPE_DESCRIPTIONS: Record<Scope, string> = {
  policy: "Fetch a catalog's policy and dismissals. This is all that CI needs.",
  read: 'Read findings, lineage and the audit trail.',
  scan: 'Upload exports, and start and cancel scans.',
  triage: 'Dismiss, accept, reopen and assign findings.',
};
