import { applyChange } from '@/server/core/findings/apply-change';
import { noticeAssignments } from '@/server/core/outbox/notices';
import type { Actor } from '@/server/platform/actors';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import { Prisma } from '@/server/platform/db/generated/client';
import type { Assignment } from './open-router';

/** Gives stored findings to those that routing chose. `cause` is why they are handed on. The catalog is locked. */
export async function applyAssignments(
  tx: Transaction,
  actor: Actor,
  catalogId: string,
  assignments: readonly Assignment[],
  cause: string | null = null,
): Promise<void> {
  for (const batch of batchesOf(assignments)) {
    const byId = JSON.stringify(Object.fromEntries(batch.map((assignment) => [assignment.id, assignment])));
    await applyChange(tx, actor, {
      catalogId,
      set: Prisma.sql`"assigneeId" = ${byId}::jsonb -> id ->> 'assigneeId', "isHandPicked" = false`,
      where: Prisma.sql`id = ANY(${batch.map(({ id }) => id)})`,
      event: 'assigned',
      note: Prisma.sql`(${byId}::jsonb -> id ->> 'note')`,
    });
  }
  await noticeAssignments(tx, actor, catalogId, assignments, cause);
}
