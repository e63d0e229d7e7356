import { LineamentError } from '@/engine/base/errors';
import { type Role, roleMay } from '@/engine/base/permissions';
import { lockTeam, recordTeamEvent } from '@/server/core/audit/team-log';
import type { Caller } from '@/server/core/caller';
import { handOnEverywhere, SHUT_OUT } from '@/server/core/findings/routing/hand-on';
import { type Actor, nameOf } from '@/server/platform/actors';
import type { Transaction } from '@/server/platform/db/database';
import type { User } from '@/server/platform/db/generated/client';

/** better-auth's name for the account that holds a password. */
export const PASSWORD_PROVIDER = 'credential';

export interface Member extends Pick<User, 'id' | 'name' | 'email' | 'role'> {
  joinedAt: string;
  hasPassword: boolean;
  usesOidc: boolean;
}

export async function listMembers({ db }: Caller): Promise<Member[]> {
  const users = await db.user.findMany({
    include: { accounts: { select: { providerId: true } } },
    orderBy: { name: 'asc' },
  });
  return users.map(({ id, name, email, role, createdAt, accounts }) => ({
    ...{ id, name, email, role },
    joinedAt: createdAt.toISOString(),
    hasPassword: accounts.some(({ providerId }) => providerId === PASSWORD_PROVIDER),
    usesOidc: accounts.some(({ providerId }) => providerId !== PASSWORD_PROVIDER),
  }));
}

export async function setRole(caller: Caller, { id, role }: { id: string; role: Role }): Promise<void> {
  const { db, actor } = caller;
  await db.$transaction(async (tx) => {
    const user = await lockMember(tx, id);
    if (user.role === role) return;
    await requireAnotherAdmin(tx, user);
    await tx.user.update({ where: { id }, data: { role } });
    await handOnEverywhere(tx, caller, user, roleMay(role, 'triage') ? SHUT_OUT : `became a ${role}`);
    // Or a former admin could come back through a link that they made.
    await tx.invitation.deleteMany({ where: { inviterId: id } });
    await recordTeamEvent(tx, actor, `Changed the role of ${nameOf(user)} from ${user.role} to ${role}`);
  });
}

/** Their sessions, their tokens, their email and the links that they made go with them. */
export async function removeMember(
  caller: Caller,
  { id }: { id: string },
  stopMailTo: (tx: Transaction, actor: Actor, address: string) => Promise<void>,
): Promise<void> {
  const { db, actor } = caller;
  await db.$transaction(async (tx) => {
    const user = await lockMember(tx, id);
    await requireAnotherAdmin(tx, user);
    await tx.invitation.deleteMany({ where: { email: user.email } });
    await tx.user.delete({ where: { id } });
    await handOnEverywhere(tx, caller, user, 'was removed from the team');
    await stopMailTo(tx, actor, user.email);
    await recordTeamEvent(tx, actor, `Removed ${nameOf(user)}`);
  });
}

export async function lockMember(tx: Transaction, id: string): Promise<User> {
  await lockTeam(tx);
  const user = await tx.user.findUnique({ where: { id } });
  if (user) return user;
  throw new LineamentError('not-found', 'That person is not on the team.');
}

async function requireAnotherAdmin(tx: Transaction, { id, name, role }: User): Promise<void> {
  if (role === 'admin' && (await tx.user.count({ where: { role, id: { not: id } } })) === 0)
    throw new LineamentError('conflict', `${name} is the only admin. Make somebody else an admin first.`);
}
