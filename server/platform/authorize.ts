import { LineamentError } from '@/engine/base/errors';
import { isScope, type Permission, roleMay, roleNeeded } from '@/engine/base/permissions';
import { type Actor, LOCAL_USER } from './actors';

/** A token may do what both its scopes and its owner's present role allow. */
function refusalOf({ id, role, scopes }: Actor, permission: Permission | undefined): string | null {
  if (!role || !permission) return 'No role may do this.';
  if (id === LOCAL_USER.id) return null;
  if (scopes && !isScope(permission)) return 'This takes a person who is signed in. No token may do it.';
  if (scopes && !scopes.includes(permission)) return `This needs a token with the ${permission} scope.`;
  return roleMay(role, permission) ? null : roleNeeded(permission, role);
}

export function may(actor: Actor, permission: Permission): boolean {
  return refusalOf(actor, permission) === null;
}

/** What has no permission is denied to every role. */
export function authorize(actor: Actor, permission: Permission | undefined): void {
  if (!actor.role) throw new LineamentError('unauthenticated', 'Sign in first, or send an API token.');
  const refusal = refusalOf(actor, permission);
  if (refusal) throw new LineamentError('forbidden', refusal);
}
