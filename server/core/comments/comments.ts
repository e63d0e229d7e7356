import { unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { type Mentionable, splitAtMentions } from '@/engine/base/mentions';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller, InCatalog } from '@/server/core/caller';
import { whoMaySee } from '@/server/core/catalogs/catalog-access';
import { noticeMentions } from '@/server/core/outbox/notices';
import type { Actor } from '@/server/platform/actors';
import { may } from '@/server/platform/authorize';
import type { Comment } from '@/server/platform/db/generated/client';
import { auditOf, requireSubject, type Subject, subjectOf } from './subject';

export interface CommentView extends Pick<Comment, 'id' | 'actor' | 'text'> {
  at: string;
  /** Those of the people that it mentions who are still on the team. */
  mentions: Mentionable[];
  isRemoved: boolean;
  mayRemove: boolean;
}

const mayRemove = (actor: Actor, { authorId }: Comment): boolean =>
  may(actor, 'comment') && (authorId === actor.id || may(actor, 'administer'));

export async function listMentionable({ db }: Caller, { catalogId }: InCatalog): Promise<Mentionable[]> {
  return (await whoMaySee(db, catalogId)).map(({ id, name, email }) => ({ id, name, email }));
}

export async function viewsOf({ db, actor }: Caller, rows: readonly Comment[]): Promise<CommentView[]> {
  const people = await db.user.findMany({
    where: { id: { in: unique(rows.flatMap(({ mentions }) => mentions)) } },
    select: { id: true, name: true, email: true },
  });
  return rows.map((row) => ({
    ...{ id: row.id, actor: row.actor, text: row.text, at: row.at.toISOString() },
    mentions: people.filter(({ id }) => row.mentions.includes(id)),
    isRemoved: row.removedAt !== null,
    mayRemove: row.removedAt === null && mayRemove(actor, row),
  }));
}

/** Newest first. */
export async function listComments(
  caller: Caller,
  { catalogId, on }: InCatalog & { on: Subject },
): Promise<CommentView[]> {
  const { keys } = await requireSubject(caller.db, catalogId, on);
  const rows = await caller.db.comment.findMany({ where: { catalogId, ...keys }, orderBy: { id: 'desc' } });
  return viewsOf(caller, rows);
}

/** Only somebody who can see the catalog is mentioned. Any other name stays plain text. */
export function addComment(
  caller: Caller,
  { catalogId, on, text }: InCatalog & { on: Subject; text: string },
): Promise<void> {
  const { actor } = caller;
  return changeCatalog(caller, catalogId, async (tx) => {
    const { keys, title } = await requireSubject(tx, catalogId, on);
    const parts = splitAtMentions(text, await whoMaySee(tx, catalogId));
    const mentions = unique(parts.flatMap(({ person }) => person?.id ?? []));
    const comment = await tx.comment.create({
      data: { catalogId, ...keys, authorId: actor.id ?? '', actor: actor.name, text, mentions },
    });
    await noticeMentions(tx, actor, { catalogId, commentId: comment.id, userIds: mentions });
    return auditOf(comment, `Commented on “${title}”`);
  });
}

/** Its text goes for good, and the history keeps that there was a comment. */
export function removeComment(caller: Caller, { catalogId, id }: InCatalog & { id: number }): Promise<void> {
  return changeCatalog(caller, catalogId, async (tx) => {
    const comment = await tx.comment.findFirst({ where: { id, catalogId, removedAt: null } });
    if (!comment) return null;
    if (!mayRemove(caller.actor, comment))
      throw new LineamentError('forbidden', 'Only its author or an admin can remove a comment.');
    await tx.comment.update({ where: { id }, data: { text: '', mentions: [], removedAt: new Date() } });
    const { title } = await requireSubject(tx, catalogId, subjectOf(comment));
    return auditOf(comment, `Removed a comment by ${comment.actor} on “${title}”`);
  });
}
