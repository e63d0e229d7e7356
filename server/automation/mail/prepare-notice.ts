import type { MailTopic } from '@/engine/base/mail-topics';
import { linksOf } from '@/server/automation/links';
import { type Failure, type Skip, skip } from '@/server/automation/outcome';
import type { Services } from '@/server/core/caller';
import { visibleTo } from '@/server/core/catalogs/catalog-access';
import { type NoticeOf, noticeIn } from '@/server/core/outbox/notice';
import type { Db } from '@/server/platform/db/database';
import type { Delivery, User } from '@/server/platform/db/generated/client';
import { alertLetter } from './letters/alert-letter';
import { assignedLetter } from './letters/assigned-letter';
import { digestLetter } from './letters/digest-letter';
import { invitationLetter } from './letters/invitation-letter';
import { type Letter, TEST_LETTER } from './letters/letter';
import { mentionLetter } from './letters/mention-letter';
import { ownedLetter } from './letters/owned-letter';
import { listUnassigned } from './letters/unassigned-list';
import { findingsOwnedBy } from './owner-mail';

export const NOT_THEIRS_TO_SEE = skip('They may not see this catalog.');
const NOT_AN_OWNER = skip('Owners with no account are not written to at this address any more.');

type ForMember = NoticeOf<'assigned' | 'mentioned' | 'digest' | 'scan-failed' | 'lapsing'>;

const TOPICS: Record<ForMember['type'], MailTopic> = {
  assigned: 'assignments',
  mentioned: 'mentions',
  digest: 'digest',
  'scan-failed': 'alerts',
  lapsing: 'alerts',
};

/** Who may read what is decided here, at each attempt, since a message can wait for a day. */
export async function prepareNotice(
  services: Services,
  delivery: Delivery,
  address: string,
  consoleUrl: string | null,
): Promise<Letter | Skip | Failure> {
  const { db } = services;
  const notice = noticeIn(delivery);
  if (notice.type === 'test') return TEST_LETTER;
  if (notice.type === 'invited') return invitationLetter(services, notice, delivery);

  const member = await db.user.findUnique({ where: { email: address } });
  if (notice.type === 'owned' || (notice.type === 'digest' && !member)) {
    const owned = member ? null : await findingsOwnedBy(db, address);
    if (!owned) return NOT_AN_OWNER;
    return notice.type === 'owned'
      ? ownedLetter(db, notice, { AND: [owned, { catalogId: delivery.catalogId ?? '' }] })
      : digestLetter(db, notice, owned, null);
  }

  if (!member) return skip('They are no longer on the team.');
  if (member.mutedMail.includes(TOPICS[notice.type]))
    return skip('They have switched this kind of email off.');
  const letter = await memberLetter(db, notice, { member, catalogId: delivery.catalogId ?? '', consoleUrl });
  return 'status' in letter ? letter : { ...letter, settingsUrl: consoleUrl && `${consoleUrl}/email` };
}

async function memberLetter(
  db: Db,
  notice: ForMember,
  { member, catalogId, consoleUrl }: { member: User; catalogId: string; consoleUrl: string | null },
): Promise<Letter | Skip> {
  if (notice.type === 'digest') {
    const visible = visibleTo(member);
    const unassigned = member.role === 'admin' ? await listUnassigned(db, visible, consoleUrl) : undefined;
    return digestLetter(db, notice, { assigneeId: member.id, catalog: visible }, { consoleUrl }, unassigned);
  }
  const catalog = await db.catalog.findFirst({ where: { AND: [{ id: catalogId }, visibleTo(member)] } });
  if (!catalog) return NOT_THEIRS_TO_SEE;
  const links = linksOf(consoleUrl, catalogId);
  if (notice.type === 'assigned')
    return assignedLetter(db, notice, { catalogId, assigneeId: member.id }, consoleUrl);
  if (notice.type === 'mentioned') return mentionLetter(db, notice, catalog, links);
  const footer =
    notice.type === 'scan-failed'
      ? 'You get this because you are an admin.'
      : 'You get this because you made these exceptions, hold their findings, or are an admin.';
  return { ...alertLetter(notice, catalog.name, links), footer };
}
