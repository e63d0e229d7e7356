import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import type { AuditDraft } from '@/server/core/audit/record-audit';
import { requireFinding } from '@/server/core/findings/get-finding';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Comment } from '@/server/platform/db/generated/client';
import { fromJson } from '@/server/platform/db/storable';

export const SUBJECT_KINDS = ['finding', 'review'] as const;

/** What a comment is on. */
export interface Subject {
  kind: (typeof SUBJECT_KINDS)[number];
  id: string;
}

export type SubjectKeys = Pick<Comment, 'findingId' | 'reviewId'>;

const titledSchema = z.object({ title: z.string() });

export const titleOf = ({ headline }: { headline: unknown }): string =>
  fromJson(titledSchema, headline).title;

export function subjectOf({ findingId, reviewId }: SubjectKeys): Subject {
  return findingId === null ? { kind: 'review', id: reviewId ?? '' } : { kind: 'finding', id: findingId };
}

export async function requireSubject(
  db: Db | Transaction,
  catalogId: string,
  { kind, id }: Subject,
): Promise<{ keys: SubjectKeys; title: string }> {
  if (kind === 'finding') {
    const finding = await requireFinding(db, catalogId, id);
    return { keys: { findingId: finding.id, reviewId: null }, title: titleOf(finding) };
  }
  const review = await db.review.findFirst({ where: { id, catalogId }, select: { headline: true } });
  if (!review) throw new LineamentError('not-found', 'There is no such review. It may have been deleted.');
  return { keys: { findingId: null, reviewId: id }, title: titleOf(review) };
}

/** The trail can never be edited, so it leaves out the text, which may be something that should not have been pasted. */
export function auditOf({ id, findingId, reviewId }: Comment, summary: string): AuditDraft {
  return {
    action: 'commented',
    summary,
    findingId,
    receipt: { commentId: id, ...(reviewId && { reviewId }) },
  };
}
