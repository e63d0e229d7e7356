import type { Role } from '@/engine/base/permissions';
import type { ApiToken, User } from '@/server/platform/db/generated/client';

/** Whoever a change is recorded under. */
export interface Actor {
  name: string;
  /** The person, or the token's owner. */
  id?: string;
  /** Without one, it may do nothing through the API. */
  role?: Role;
  /** Only a token has them. */
  scopes?: readonly string[];
}

/** Where there is no sign-in, every request comes from the person at this machine. */
export const LOCAL_USER = { name: 'local user', id: 'local', role: 'admin' } as const satisfies Actor;

/** For what time or a scan does, rather than a person. */
export const SYSTEM: Actor = { name: 'Lineament' };

export const ANONYMOUS: Actor = { name: 'anonymous' };

export const MAX_NAME_LENGTH = 80;

/** A person chooses their name, so their address always ends it. */
export function nameOf({ name, email }: { name: string; email: string | null }): string {
  return email === null ? name : `${name} (${email})`;
}

/** Without the control and direction marks that could make one name read as another. */
export function plainName(name: string): string {
  return name.replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ').trim();
}

export function personActor(user: User): Actor {
  return { name: nameOf(user), id: user.id, role: user.role };
}

export function tokenActor({ name, scopes, owner }: ApiToken & { owner: User }): Actor {
  return { name: `token ${JSON.stringify(name)} of ${owner.email}`, id: owner.id, role: owner.role, scopes };
}
