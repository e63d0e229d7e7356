import { LineamentError } from '@/engine/base/errors';
import type { Role } from '@/engine/base/permissions';
import { lockTeam, recordTeamEvent } from '@/server/core/audit/team-log';
import type { Caller, Services } from '@/server/core/caller';
import { hasMailServer, queueNotice } from '@/server/core/outbox/notices';
import { type Actor, LOCAL_USER, nameOf, SYSTEM } from '@/server/platform/actors';
import type { Transaction } from '@/server/platform/db/database';
import type { Invitation } from '@/server/platform/db/generated/client';
import { newSecret } from './hashed-secret';
import { lockMember } from './members';

const HOUR = 3_600_000;
const LASTS = { invitation: 7 * 24 * HOUR, password: 24 * HOUR, printed: HOUR };

/** The only time that a link can be seen. */
export interface OneTimeLink {
  url: string;
  expiresAt: string;
}

export interface IssuedInvitation extends OneTimeLink {
  /** Whether an email with the link is in the outbox. The mail server may yet refuse it. */
  isMailQueued: boolean;
}

export interface InvitationView extends Pick<Invitation, 'id' | 'email' | 'role'> {
  /** Null where the server printed it. */
  inviter: string | null;
  expiresAt: string;
}

export async function listInvitations({ db }: Caller): Promise<InvitationView[]> {
  const rows = await db.invitation.findMany({
    where: { expiresAt: { gt: new Date() } },
    include: { inviter: true },
    orderBy: { expiresAt: 'desc' },
  });
  return rows.map(({ id, email, role, inviter, expiresAt }) => ({
    ...{ id, email, role },
    inviter: inviter?.name ?? null,
    expiresAt: expiresAt.toISOString(),
  }));
}

export function invite(
  caller: Caller,
  { email, role }: { email: string; role: Role },
): Promise<IssuedInvitation> {
  const inviterId = memberId(caller.actor);
  return caller.db.$transaction(async (tx) => {
    await lockTeam(tx);
    if (await tx.user.findUnique({ where: { email } }))
      throw new LineamentError('conflict', `${email} is on the team already.`);
    await recordTeamEvent(tx, caller.actor, `Invited ${email} as ${role}`);
    const link = await issue(tx, caller, { email, role, inviterId }, LASTS.invitation);
    const isMailQueued = await hasMailServer(tx);
    if (isMailQueued) {
      const { id: invitationId } = await tx.invitation.findUniqueOrThrow({ where: { email } });
      const sealedLink = caller.secrets.seal(link.url, email);
      await queueNotice(tx, { type: 'invited', invitationId }, { recipient: email, sealedLink });
    }
    return { ...link, isMailQueued };
  });
}

/** Their present password works until the link is used. */
export function offerNewPassword(caller: Caller, { id }: { id: string }): Promise<OneTimeLink> {
  const inviterId = memberId(caller.actor);
  return caller.db.$transaction(async (tx) => {
    const user = await lockMember(tx, id);
    await recordTeamEvent(tx, caller.actor, `Made a password link for ${nameOf(user)}`);
    return issue(tx, caller, { email: user.email, role: null, inviterId }, LASTS.password);
  });
}

/** For whoever can start the server. With no address, it is the first admin's, and works while the team is empty. */
export function issueAdminLink(services: Services, email: string | null): Promise<OneTimeLink> {
  return services.db.$transaction(async (tx) => {
    await lockTeam(tx);
    if (email) await recordTeamEvent(tx, SYSTEM, `Printed an admin link for ${email}`);
    return issue(tx, services, { email, role: 'admin', inviterId: null }, LASTS.printed);
  });
}

export async function withdrawInvitation({ db, actor }: Caller, { id }: { id: string }): Promise<void> {
  await db.$transaction(async (tx) => {
    await lockTeam(tx);
    const invitation = await tx.invitation.findUnique({ where: { id } });
    if (!invitation) return;
    await tx.invitation.delete({ where: { id } });
    await recordTeamEvent(tx, actor, `Withdrew the link for ${invitation.email ?? 'the first admin'}`);
  });
}

/** For what only a member of a team can have. */
export function memberId({ id }: Actor): string {
  if (id && id !== LOCAL_USER.id) return id;
  throw new LineamentError('conflict', 'This console has no sign-in. Set LINEAMENT_PUBLIC_URL to have one.');
}

/** It replaces any earlier link for the address. */
async function issue(
  tx: Transaction,
  { publicUrl }: Services,
  terms: Pick<Invitation, 'email' | 'role' | 'inviterId'>,
  lastsMs: number,
): Promise<OneTimeLink> {
  const { secret, hash } = newSecret();
  const expiresAt = new Date(Date.now() + lastsMs);
  await tx.invitation.deleteMany({
    where: { OR: [{ expiresAt: { lt: new Date() } }, ...(terms.email ? [{ email: terms.email }] : [])] },
  });
  await tx.invitation.create({ data: { ...terms, hash, expiresAt } });
  // A fragment is never sent, so the secret stays out of a proxy's log.
  return { url: `${publicUrl}/join#${secret}`, expiresAt: expiresAt.toISOString() };
}
