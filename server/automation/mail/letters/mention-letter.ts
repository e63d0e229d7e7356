import type { Links } from '@/server/automation/links';
import { type Skip, skip } from '@/server/automation/outcome';
import { headlineOf } from '@/server/core/findings/stored-finding';
import type { NoticeOf } from '@/server/core/outbox/notice';
import type { Db } from '@/server/platform/db/database';
import type { Catalog } from '@/server/platform/db/generated/client';
import { headlineOf as reviewHeadlineOf } from '@/server/reviews/stored-review';
import { type Letter, withoutAddress } from './letter';

export async function mentionLetter(
  db: Db,
  { commentId }: NoticeOf<'mentioned'>,
  catalog: Catalog,
  links: Links | null,
): Promise<Letter | Skip> {
  const comment = await db.comment.findFirst({
    where: { id: commentId, catalogId: catalog.id, removedAt: null },
    include: { finding: { select: { id: true, headline: true } }, review: { omit: { view: true } } },
  });
  if (!comment) return skip('The comment has been removed.');
  const { actor, text, finding, review } = comment;
  const title = finding ? headlineOf(finding).title : review && reviewHeadlineOf(review).title;
  const url = finding ? links?.finding(finding.id) : review && links?.review(review.id);
  const heading = `${withoutAddress(actor)} mentioned you`;
  return {
    subject: `[${catalog.name}] ${heading}: ${title}`,
    context: catalog.name,
    heading,
    paragraphs: [`On the ${finding ? 'finding' : 'review'} “${title}”, ${actor} wrote:`],
    quote: text,
    action: url ? { label: 'Reply in Lineament', url } : null,
    footer: 'You get this because you were mentioned. A reply to this email reaches nobody on the team.',
  };
}
