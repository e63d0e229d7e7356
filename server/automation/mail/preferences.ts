import { MAIL_TOPICS, type MailTopic } from '@/engine/base/mail-topics';
import { memberId } from '@/server/auth/invitations';
import type { Caller } from '@/server/core/caller';
import { hasMailServer } from '@/server/core/outbox/notices';

export interface MailPreferences {
  hasMailServer: boolean;
  muted: MailTopic[];
}

export async function getPreferences({ db, actor }: Caller): Promise<MailPreferences> {
  const user = await db.user.findUnique({ where: { id: actor.id ?? '' } });
  return {
    hasMailServer: await hasMailServer(db),
    muted: MAIL_TOPICS.filter((topic) => user?.mutedMail.includes(topic)),
  };
}

/** It holds for mail that is queued already, too. */
export async function muteMail({ db, actor }: Caller, { muted }: { muted: MailTopic[] }): Promise<void> {
  const mutedMail = MAIL_TOPICS.filter((topic) => muted.includes(topic));
  await db.user.updateMany({ where: { id: memberId(actor) }, data: { mutedMail } });
}
