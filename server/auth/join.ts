import { hashPassword } from 'better-auth/crypto';
import { LineamentError } from '@/engine/base/errors';
import type { Role } from '@/engine/base/permissions';
import { lockTeam, recordTeamEvent } from '@/server/core/audit/team-log';
import { LOCAL_USER, personActor } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Invitation, User } from '@/server/platform/db/generated/client';
import { hashOf } from './hashed-secret';
import { PASSWORD_PROVIDER } from './members';

/** What a link offers to whoever holds it. */
export interface Offer extends Pick<Invitation, 'email' | 'role'> {
  /** The address is on the team, so the link sets a new password. */
  isMember: boolean;
}

interface Acceptance {
  secret: string;
  password: string;
  name?: string;
  /** Read only from the first admin. */
  email?: string;
}

async function requireInvitation(db: Db | Transaction, secret: string): Promise<Invitation> {
  const invitation = await db.invitation.findUnique({
    where: { hash: hashOf(secret), expiresAt: { gt: new Date() } },
  });
  if (invitation && (invitation.email !== null || (await db.user.count()) === 0)) return invitation;
  throw new LineamentError('not-found', 'This link has been used or withdrawn, or has expired.');
}

export async function readOffer(db: Db, secret: string): Promise<Offer> {
  const { email, role } = await requireInvitation(db, secret);
  return { email, role, isMember: email !== null && (await db.user.count({ where: { email } })) > 0 };
}

/** Uses the link up, and returns whoever can now sign in with the password. */
export async function acceptInvitation(db: Db, { secret, password, ...given }: Acceptance): Promise<User> {
  // Hashing is slow: it is kept from whoever has no link, and out of the transaction.
  await requireInvitation(db, secret);
  const hash = await hashPassword(password);
  return db.$transaction(async (tx) => {
    await lockTeam(tx);
    const invitation = await requireInvitation(tx, secret);
    const email = invitation.email ?? given.email;
    if (!email) throw new LineamentError('bad-input', 'Give your email address.');
    await tx.invitation.deleteMany({ where: { OR: [{ email }, { email: null }] } });

    const member = await tx.user.findUnique({ where: { email } });
    const user = member
      ? await readmit(tx, member, invitation.role ?? member.role)
      : await admit(tx, { email, name: given.name, role: invitation.role ?? 'viewer' });
    const account = { providerId: PASSWORD_PROVIDER, accountId: user.id };
    await tx.account.upsert({
      where: { providerId_accountId: account },
      create: { ...account, userId: user.id, password: hash },
      update: { password: hash },
    });
    return user;
  });
}

async function admit(
  tx: Transaction,
  { email, name, role }: { email: string; name?: string; role: Role },
): Promise<User> {
  if (!name) throw new LineamentError('bad-input', 'Give your name.');
  // Whoever gave out the link vouches for the address.
  const user = await tx.user.create({ data: { email, name, role, emailVerified: true } });
  // Only the first to join finds any: those that they took before there was sign-in.
  await tx.finding.updateMany({ where: { assigneeId: LOCAL_USER.id }, data: { assigneeId: user.id } });
  await recordTeamEvent(tx, personActor(user), `Joined as ${role}`);
  return user;
}

async function readmit(tx: Transaction, member: User, role: Role): Promise<User> {
  await tx.session.deleteMany({ where: { userId: member.id } });
  const promotion = role === member.role ? '' : `, and became ${role}`;
  await recordTeamEvent(tx, personActor(member), `Set a new password through a link${promotion}`);
  return tx.user.update({ where: { id: member.id }, data: { role } });
}

/** Uses up the invitation of an address that the OIDC provider vouches for. Returns its role, if it had one. */
export function claimInvitation(db: Db, email: string): Promise<Role | null> {
  return db.$transaction(async (tx) => {
    await lockTeam(tx);
    const invitation = await tx.invitation.findUnique({ where: { email, expiresAt: { gt: new Date() } } });
    if (invitation) await tx.invitation.delete({ where: { email } });
    return invitation?.role ?? null;
  });
}
