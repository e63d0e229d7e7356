import { LineamentError } from '@/engine/base/errors';
import { type Change, isReversible, kindOf, reversed } from '@/engine/writeback/change';
import { recordAudit } from '@/server/core/audit/record-audit';
import type { Caller } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import type { Approval, Write } from '@/server/platform/db/generated/client';
import { changeOf, startApproval } from './start-approval';

interface ApprovalReference {
  catalogId: string;
  approvalId: number;
}

/** Takes back what an approval wrote, and nothing that was there before. Returns the undo's id. */
export async function undoApproval(
  caller: Caller,
  { reason, ...reference }: ApprovalReference & { reason?: string | null },
): Promise<number> {
  const { catalogId, approvalId } = reference;
  const undoId = await caller.db.$transaction(async (tx) => {
    const { kind, status, findingId, title, undo, writes } = await lockApproval(tx, reference);
    if (undo) return undo.id;
    if (kind !== 'approval') throw new LineamentError('bad-input', 'Only an approval can be undone.');
    const busy = await tx.approval.count({
      where: { catalogId, findingId, status: 'pending', kind: { not: 'bookkeeping' } },
    });
    if (status === 'pending' || busy > 0)
      throw new LineamentError(
        'conflict',
        `${findingId ? 'Changes for this finding' : 'Related changes'} are still being written. Undo when they are done.`,
      );
    return startApproval(tx, {
      ...{ catalogId, findingId, title },
      kind: 'undo',
      fingerprint: `undo ${approvalId}`,
      undoesId: approvalId,
      actor: caller.actor,
      reason: reason || 'No reason was given.',
      changes: await release(tx, catalogId, writes),
    });
  });
  caller.wakeWriter(catalogId);
  return undoId;
}

/** Queues an approval's failed writes again. */
export async function retryApproval(caller: Caller, reference: ApprovalReference): Promise<void> {
  const { catalogId, approvalId } = reference;
  await caller.db.$transaction(async (tx) => {
    const { kind, status, undo, title, findingId, writes } = await lockApproval(tx, reference);
    if (status !== 'failed' || undo) return;
    if (kind === 'approval') await refuseIfOvertaken(tx, reference);
    const failed = writes.filter((write) => write.status === 'failed');
    if (failed.every(({ isReleased }) => isReleased)) return;
    // A later approval may have taken over a definition that they share, which this one needs all the same.
    const due = failed.filter((write) => !write.isReleased || kindOf(changeOf(write).fact).isDefinition);
    for (const batch of batchesOf(due)) {
      const data = { status: 'pending', error: null, isReleased: false } as const;
      await tx.write.updateMany({ where: { id: { in: batch.map(({ id }) => id) } }, data });
    }
    await tx.approval.update({ where: { id: approvalId }, data: { status: 'pending', finishedAt: null } });
    await recordAudit(tx, catalogId, caller.actor, [
      { action: 'retried', summary: title, findingId, approvalId },
    ]);
  });
  caller.wakeWriter(catalogId);
}

/** An exception that was made since may name the very column that is missing. */
async function refuseIfOvertaken(
  tx: Transaction,
  { catalogId, approvalId }: ApprovalReference,
): Promise<void> {
  const { policyVersion } = await tx.catalog.findUniqueOrThrow({ where: { id: catalogId } });
  if ((await tx.auditEntry.count({ where: { approvalId, action: 'approved', policyVersion } })) > 0) return;
  throw new LineamentError(
    'conflict',
    'The policy has changed since this was approved. Approve what is missing from the new preview, or undo this.',
  );
}

/**
 * Lets go of writes, and returns the changes that reverse them, last first. A fact that another standing
 * approval needs stays, and becomes that one's to undo.
 */
export async function release(
  tx: Transaction,
  catalogId: string,
  writes: readonly Write[],
  resolution?: string,
): Promise<Change[]> {
  const standing = writes.filter((write) => !write.isReleased && isReversible(changeOf(write)));
  const changes: Change[] = [];
  for (const batch of batchesOf(standing)) {
    await tx.write.updateMany({
      where: { id: { in: batch.map(({ id }) => id) } },
      data: { isReleased: true },
    });
    const ours = batch.filter(({ isOurs }) => isOurs);
    const heirs = await tx.write.updateManyAndReturn({
      where: {
        key: { in: ours.map(({ key }) => key) },
        status: { not: 'failed' },
        isReleased: false,
        approval: { catalogId, kind: 'approval' },
      },
      data: { isOurs: true },
      select: { key: true },
    });
    const kept = new Set(heirs.map(({ key }) => key));
    changes.push(
      ...ours.filter(({ key }) => !kept.has(key)).map((write) => reversed(changeOf(write), resolution)),
    );
  }
  return changes.reverse();
}

async function lockApproval(
  tx: Transaction,
  { catalogId, approvalId }: ApprovalReference,
): Promise<Approval & { undo: Approval | null; writes: Write[] }> {
  await lockCatalog(tx, catalogId);
  const approval = await tx.approval.findFirst({
    where: { id: approvalId, catalogId },
    include: { undo: true, writes: { orderBy: { id: 'asc' } } },
  });
  if (approval) return approval;
  throw new LineamentError('not-found', 'This catalog has no such approval.');
}
