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
import { fromJson, storable, storableJson } from '@/server/platform/db/storable';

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
export async function startApproval(tx: Transaction, approval: NewApproval): Promise<number> {
  const [id = 0] = await startApprovals(tx, approval, [approval]);
  return id;
}

/** The same for several decisions of one actor. Returns their ids. */
export async function startApprovals(
  tx: Transaction,
  { catalogId, actor }: Pick<NewApproval, 'catalogId' | 'actor'>,
  approvals: readonly Omit<NewApproval, 'catalogId' | 'actor'>[],
): Promise<number[]> {
  if (approvals.length === 0) return [];
  const rows = await tx.approval.createManyAndReturn({
    data: approvals.map(({ reason, changes, receipt, ...row }) => ({
      ...{ ...row, catalogId, actor: actor.name },
      title: storable(row.title),
    })),
    select: { id: true, fingerprint: true },
  });
  const ids = new Map(rows.map(({ id, fingerprint }) => [fingerprint, id]));
  const started = approvals.map((approval) => ({ ...approval, id: ids.get(approval.fingerprint) ?? 0 }));
  const writes = started.flatMap(({ id, changes }) =>
    uniqueBy(
      changes.map((change) => ({ approvalId: id, change, key: writeKeyOf(change) })),
      ({ key }) => key,
    ),
  );
  for (const batch of batchesOf(writes)) await queueWrites(tx, catalogId, batch);
  await recordAudit(
    tx,
    catalogId,
    actor,
    started.map(({ id, kind, title, reason, findingId, receipt }) => ({
      ...{ action: ACTIONS[kind], summary: title, approvalId: id },
      ...{ reason, findingId, receipt },
    })),
  );
  return started.map(({ id }) => id);
}

async function queueWrites(
  tx: Transaction,
  catalogId: string,
  writes: readonly { approvalId: number; key: string; change: Change }[],
): Promise<void> {
  const paired = writes.map((write) => ({ write, opposite: writeKeyOf(reversed(write.change)) }));
  // A later decision on a fact replaces a write of it that failed, whichever way that went.
  const replaced = await tx.write.updateManyAndReturn({
    where: {
      key: { in: paired.flatMap(({ write, opposite }) => [write.key, opposite]) },
      status: 'failed',
      isReleased: false,
      approval: { catalogId },
    },
    data: { isReleased: true },
    select: { key: true, approval: { select: { kind: true } } },
  });
  // What we failed to take back is still ours, and goes to the first that wants it.
  const ours = new Set(replaced.filter(({ approval }) => approval.kind !== 'approval').map(({ key }) => key));
  const rows = paired.map(({ write, opposite }) => ({ ...write, isOurs: ours.delete(opposite) }));
  await tx.$executeRaw`
    INSERT INTO "Write" ("approvalId", key, change, "isOurs")
    SELECT "approvalId", key, change, "isOurs" FROM jsonb_populate_recordset(NULL::"Write", ${storableJson(rows)}::jsonb)`;
}
