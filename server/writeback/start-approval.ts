import { uniqueBy } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import type { FixKind } from '@/engine/findings/fix';
import type { AuditAction } from '@/engine/reports/audit-labels';
import { type Change, changeSchema, keyOf, reversed } from '@/engine/writeback/change';
import { recordAudit } from '@/server/core/audit/record-audit';
import type { Actor } from '@/server/platform/actors';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import type { ApprovalKind, Write } from '@/server/platform/db/generated/client';
import { asJson, fromJson, storable } from '@/server/platform/db/storable';

export interface NewApproval {
  catalogId: string;
  findingId: string | null;
  kind: ApprovalKind;
  fix?: FixKind;
  title: string;
  fingerprint: string;
  places?: string[];
  undoesId?: number;
  actor: Actor;
  reason: string | null;
  changes: readonly Change[];
  /** What the approver saw. */
  receipt?: object;
}

const ACTIONS: Record<ApprovalKind, AuditAction> = {
  approval: 'approved',
  undo: 'undone',
  closing: 'closed',
  bookkeeping: 'recorded',
};

export const changeOf = (write: Pick<Write, 'change'>): Change => fromJson(changeSchema, write.change);

export const writeKeyOf = (change: Change): string => digestOf(`${change.want}${keyOf(change)}`);

/** Saves a decision with its pending writes and its audit entry. The caller holds the catalog's lock. */
export async function startApproval(
  tx: Transaction,
  { actor, reason, changes, receipt, ...row }: NewApproval,
): Promise<number> {
  const { catalogId, findingId, kind } = row;
  const title = storable(row.title);
  const { id } = await tx.approval.create({
    data: { ...row, title, actor: actor.name },
    select: { id: true },
  });
  for (const batch of batchesOf(uniqueBy(changes, writeKeyOf))) {
    // A later decision on a fact replaces a write of it that failed, whichever way that went.
    const replaced = await tx.write.updateManyAndReturn({
      where: {
        key: { in: batch.flatMap((change) => [change, reversed(change)].map(writeKeyOf)) },
        status: 'failed',
        isReleased: false,
        approval: { catalogId },
      },
      data: { isReleased: true },
      select: { key: true, approval: { select: { kind: true } } },
    });
    // What we failed to take back is still ours.
    const ours = new Set(
      replaced.filter(({ approval }) => approval.kind !== 'approval').map(({ key }) => key),
    );
    await tx.write.createMany({
      data: batch.map((change) => ({
        approvalId: id,
        key: writeKeyOf(change),
        change: asJson(change),
        isOurs: ours.has(writeKeyOf(reversed(change))),
      })),
    });
  }
  await recordAudit(tx, catalogId, actor, [
    { action: ACTIONS[kind], summary: title, reason, findingId, approvalId: id, receipt },
  ]);
  return id;
}
