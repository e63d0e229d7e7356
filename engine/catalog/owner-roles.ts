import type { Aspect } from './aspects/schemas';
import { idOf } from './aspects/urn';

/** The types of owner that answer for an asset, the first choice first. Any other type, or none, is a plain owner. */
export const OWNER_ROLES = ['technical owner', 'data steward', 'business owner', 'owner'] as const;
export type OwnerRole = (typeof OWNER_ROLES)[number];

/** They follow an asset, and do not answer for it. */
const ONLOOKERS = new Set(['consumer', 'stakeholder']);

type Entry = NonNullable<Aspect<'ownership'>['owners']>[number];

/** Null for an onlooker. `typeUrn` has replaced `type`, which is then often NONE. */
export function roleOf({ type, typeUrn }: Entry): OwnerRole | null {
  const id = typeUrn ? idOf(typeUrn).replace(/^__system__/, '') : (type ?? '');
  const role = id.toLowerCase().replaceAll('_', ' ');
  if (ONLOOKERS.has(role)) return null;
  return OWNER_ROLES.find((known) => known === role) ?? 'owner';
}

/** The first choice among the roles that these entries give. */
export function firstRoleOf(entries: readonly Entry[]): OwnerRole | null {
  const roles = entries.map(roleOf);
  return OWNER_ROLES.find((role) => roles.includes(role)) ?? null;
}
