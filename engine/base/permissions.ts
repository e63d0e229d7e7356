/** From least to most. Each role may do all that those before it may. */
export const ROLES = ['viewer', 'approver', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/** The least role that holds each permission. */
export const MIN_ROLE = {
  /** Fetch a catalog's policy and dismissals. */
  policy: 'viewer',
  /** See what the console has stored. Nothing under it calls another server. */
  read: 'viewer',
  /** Open pages, and manage one's own password and tokens. */
  account: 'viewer',
  /** Comment on findings and reviews. */
  comment: 'viewer',
  scan: 'approver',
  /** Dismiss, reopen, accept and assign findings, move their due dates, and save reviews. */
  triage: 'approver',
  /** Preview and approve writes, edit the policy, and use the connections that an admin has set. */
  approve: 'approver',
  /** Set connections, webhooks, paths on the server and automatic writes, and manage people. */
  administer: 'admin',
} as const satisfies Record<string, Role>;
export type Permission = keyof typeof MIN_ROLE;

/** The permissions that a token can be given. The others take a person. */
export const SCOPES = ['policy', 'read', 'scan', 'triage'] as const satisfies Permission[];
export type Scope = (typeof SCOPES)[number];

export function isScope(permission: string): permission is Scope {
  return SCOPES.includes(permission as Scope);
}

export function roleMay(role: Role, permission: Permission): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(MIN_ROLE[permission]);
}

export function roleNeeded(permission: Permission, role: Role): string {
  return `This needs the ${MIN_ROLE[permission]} role, and yours is ${role}.`;
}
