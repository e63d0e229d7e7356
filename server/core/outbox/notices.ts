import { randomUUID } from 'node:crypto';
import { groupBy } from '@/engine/base/collections';
import { MINUTE } from '@/engine/base/duration';
import type { MailTopic } from '@/engine/base/mail-topics';
import { whoMaySee } from '@/server/core/catalogs/catalog-access';
import type { Actor } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Delivery, User } from '@/server/platform/db/generated/client';
import { asJson } from '@/server/platform/db/storable';
import type { Notice } from './notice';

// Each of these takes the transaction of its cause, so that neither is saved without the other.

/** Findings that are handed out one by one arrive together, and a slip that is put right at once is never sent. */
const GATHER_MS = MINUTE;

export async function hasMailServer(db: Db | Transaction): Promise<boolean> {
  return (await db.mailServer.count()) > 0;
}

/** The members who may see the catalog, and want this kind of mail. Nobody, without a mail server. */
export async function whoToMail(tx: Transaction, catalogId: string, topic: MailTopic): Promise<User[]> {
  if (!(await hasMailServer(tx))) return [];
  return (await whoMaySee(tx, catalogId)).filter(({ mutedMail }) => !mutedMail.includes(topic));
}

export async function queueNotice(
  tx: Transaction,
  notice: Notice,
  delivery: { recipient: string } & Partial<
    Pick<Delivery, 'catalogId' | 'covers' | 'sealedLink' | 'nextAttemptAt'>
  >,
): Promise<void> {
  await tx.delivery.createMany({ data: { id: randomUUID(), message: asJson(notice), ...delivery } });
}

/** Adds its findings to a like message that is still waiting, or else starts one. */
export async function gatherNotice(
  tx: Transaction,
  notice: Extract<Notice, { ids: string[] }>,
  { recipient, catalogId }: { recipient: string; catalogId: string },
): Promise<void> {
  const { ids, ...likeness } = notice;
  const joined = await tx.$executeRaw`
    UPDATE "Delivery" SET message = jsonb_set(message, '{ids}', (message -> 'ids') || ${JSON.stringify(ids)}::jsonb)
    WHERE recipient = ${recipient} AND "catalogId" = ${catalogId} AND message @> ${JSON.stringify(likeness)}::jsonb
      AND status = 'pending' AND attempts = 0 AND "nextAttemptAt" > ${new Date().toISOString()}::timestamptz`;
  if (joined > 0) return;
  await queueNotice(tx, notice, { recipient, catalogId, nextAttemptAt: new Date(Date.now() + GATHER_MS) });
}

/**
 * One message to each assignee, however many findings they got. Nobody is told what they did themselves.
 * Findings that are handed on have a `cause`, and go where routing says, so they are not the actor's doing.
 */
export async function noticeAssignments(
  tx: Transaction,
  actor: Actor,
  catalogId: string,
  findings: readonly { id: string; assigneeId: string | null }[],
  cause: string | null = null,
): Promise<void> {
  if (findings.length === 0) return;
  const byAssignee = groupBy(findings, ({ assigneeId }) => assigneeId);
  const chooserId = cause === null ? actor.id : null;
  const by = chooserId ? actor.name : null;
  for (const { id, email } of await whoToMail(tx, catalogId, 'assignments')) {
    const ids = byAssignee.get(id)?.map((finding) => finding.id);
    if (ids && id !== chooserId)
      await gatherNotice(tx, { type: 'assigned', by, cause, ids }, { recipient: email, catalogId });
  }
}

export async function noticeMentions(
  tx: Transaction,
  actor: Actor,
  { catalogId, commentId, userIds }: { catalogId: string; commentId: number; userIds: readonly string[] },
): Promise<void> {
  if (userIds.length === 0) return;
  for (const { id, email } of await whoToMail(tx, catalogId, 'mentions'))
    if (userIds.includes(id) && id !== actor.id)
      await queueNotice(tx, { type: 'mentioned', commentId }, { recipient: email, catalogId });
}
