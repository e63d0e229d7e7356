import { groupBy } from '@/engine/base/collections';
import { type Change, describeChange, reversed } from '@/engine/writeback/change';
import { describeSteps } from '@/engine/writeback/proposals/describe-steps';
import { recordAudit } from '@/server/core/audit/record-audit';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { SYSTEM } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Write } from '@/server/platform/db/generated/client';
import { changeOf, startApproval, writeKeyOf } from './start-approval';
import { release } from './undo';

const RESOLVED = 'Lineament no longer finds this.';
const DISMISSED = 'The finding was dismissed in Lineament.';
const IS_IDLE = { approvals: { none: { status: 'pending' } } } as const;

/** Keeps each incident, with its warning tag and its property value, open for just as long as its finding is. */
export function followFindings(db: Db, catalogId: string): Promise<void> {
  return db.$transaction(async (tx) => {
    await lockCatalog(tx, catalogId);
    await closeIncidents(tx, catalogId);
    await restoreIncidents(tx, catalogId);
  });
}

const titleOf = (changes: readonly Change[]): string =>
  describeSteps(changes.map((change) => ({ ...change, action: describeChange(change) })));

async function closeIncidents(tx: Transaction, catalogId: string): Promise<void> {
  const writes = await tx.write.findMany({
    where: {
      isReleased: false,
      change: { path: ['lapses'], equals: true },
      approval: { catalogId, finding: { status: { in: ['resolved', 'dismissed'] }, ...IS_IDLE } },
    },
    include: { approval: { select: { findingId: true, finding: { select: { status: true } } } } },
    orderBy: { id: 'asc' },
  });
  for (const [findingId, own] of groupBy(writes, ({ approval }) => approval.findingId)) {
    const isDismissed = own[0]?.approval.finding?.status === 'dismissed';
    const reason = isDismissed ? DISMISSED : RESOLVED;
    if (isDismissed) {
      const where = { id: { in: own.map(({ id }) => id) }, status: 'confirmed' } as const;
      await tx.write.updateMany({ where, data: { isSuspended: true } });
    }
    const changes = await release(tx, catalogId, own, reason);
    if (changes.length === 0) continue;
    const earlier = await tx.approval.count({ where: { catalogId, findingId, kind: 'closing' } });
    await startApproval(tx, {
      ...{ catalogId, findingId, changes, reason },
      kind: 'closing',
      title: titleOf(changes.toReversed()),
      fingerprint: `closing ${own.at(-1)?.id} ${earlier}`,
      actor: SYSTEM,
    });
  }
}

/** Queues the approval's own writes again, so that its undo still takes them back. */
async function restoreIncidents(tx: Transaction, catalogId: string): Promise<void> {
  const writes = await tx.write.findMany({
    where: {
      isSuspended: true,
      approval: { catalogId, finding: { status: { not: 'dismissed' }, ...IS_IDLE } },
    },
    include: { approval: { include: { undo: true, finding: { select: { status: true } } } } },
    orderBy: { id: 'asc' },
  });
  for (const [approvalId, own] of groupBy(writes, (write) => write.approvalId)) {
    await tx.write.updateMany({ where: { approvalId, isSuspended: true }, data: { isSuspended: false } });
    const { undo, finding, findingId } = own[0]?.approval ?? {};
    if (undo || finding?.status === 'resolved') continue;
    const changes: Change[] = [];
    for (const write of own) if (await requeue(tx, catalogId, write)) changes.push(changeOf(write));
    if (changes.length === 0) continue;
    await tx.approval.update({ where: { id: approvalId }, data: { status: 'pending', finishedAt: null } });
    const reason = 'The finding is no longer dismissed.';
    await recordAudit(tx, catalogId, SYSTEM, [
      { action: 'restored', summary: titleOf(changes), reason, findingId, approvalId },
    ]);
  }
}

/** False where a person had taken the fact away before the dismissal did. */
async function requeue(tx: Transaction, catalogId: string, write: Write): Promise<boolean> {
  const closing = await tx.write.findFirst({
    where: {
      key: writeKeyOf(reversed(changeOf(write))),
      id: { gt: write.id },
      approval: { catalogId, kind: 'closing' },
    },
    orderBy: { id: 'desc' },
  });
  if (closing?.status === 'confirmed' && !closing.isOurs) return false;
  // What we failed to take back is still ours, and must not be retried now.
  const isOurs = closing?.status === 'failed' && !closing.isReleased;
  if (isOurs) await tx.write.update({ where: { id: closing.id }, data: { isReleased: true } });
  await tx.write.update({ where: { id: write.id }, data: { status: 'pending', isReleased: false, isOurs } });
  return true;
}
