import type { Actor } from '@/server/core/caller';
import type { ApiToken, User } from '@/server/platform/db/generated/client';

export const ANONYMOUS: Actor = { name: 'anonymous' };

export const LONGEST_NAME = 80;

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
