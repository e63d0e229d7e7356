import type { Caller } from '@/server/core/caller';
import { visibleTo } from '@/server/core/catalogs/catalog-access';
import { type CommentView, viewsOf } from './comments';
import { type Subject, subjectOf, titleOf } from './subject';

const MAX_MENTIONS = 20;
const HEADLINE = { select: { headline: true } } as const;

export interface Mention {
  catalogId: string;
  on: Subject;
  title: string;
  comment: CommentView;
}

/** The latest comments in which others mention the caller, so that a mention arrives without email too. */
export async function listMyMentions(caller: Caller): Promise<Mention[]> {
  const { db, actor } = caller;
  const rows = await db.comment.findMany({
    where: { mentions: { has: actor.id ?? '' }, authorId: { not: actor.id }, catalog: visibleTo(actor) },
    include: { finding: HEADLINE, review: HEADLINE },
    orderBy: { id: 'desc' },
    take: MAX_MENTIONS,
  });
  const views = await viewsOf(caller, rows);
  return rows.flatMap((row, at) => {
    const [comment, subject] = [views[at], row.finding ?? row.review];
    return comment && subject
      ? { catalogId: row.catalogId, on: subjectOf(row), title: titleOf(subject), comment }
      : [];
  });
}
