import { formatMoment } from '@/engine/base/duration';
import { type Failure, lastingFailure, type Skip, skip } from '@/server/automation/outcome';
import type { Services } from '@/server/core/caller';
import type { NoticeOf } from '@/server/core/outbox/notice';
import { nameOf } from '@/server/platform/actors';
import type { Delivery } from '@/server/platform/db/generated/client';
import type { Letter } from './letter';

export async function invitationLetter(
  { db, secrets }: Services,
  { invitationId }: NoticeOf<'invited'>,
  { sealedLink, recipient }: Delivery,
): Promise<Letter | Skip | Failure> {
  const invitation = await db.invitation.findUnique({
    where: { id: invitationId, expiresAt: { gt: new Date() } },
    include: { inviter: true },
  });
  if (!invitation?.inviter) return skip('The link has been used, replaced or withdrawn, or has expired.');
  let url: string;
  try {
    url = secrets.open(sealedLink ?? '', recipient ?? '');
  } catch {
    return lastingFailure("Its link cannot be decrypted with this console's key. Invite them again.");
  }
  const { inviter, role, expiresAt } = invitation;
  const heading = `${inviter.name} invited you to Lineament`;
  return {
    subject: heading,
    context: null,
    heading,
    paragraphs: [
      'Lineament finds the faults that exist between tables, such as personal data that has lost its label, and helps their owners fix them.',
      `${nameOf(inviter)} invites you to join the team at ${new URL(url).host} as ${role === 'viewer' ? 'a' : 'an'} ${role}. The link works once, until ${formatMoment(expiresAt.getTime())}.`,
    ],
    action: { label: 'Join the team', url },
    footer:
      'Whoever has this link can join as you, so do not forward it. If you did not expect it, ignore it.',
  };
}
