import { groupBy, unique } from '@/engine/base/collections';
import { isMet, obstacleTo, stateOf, urnsToRead } from '@/engine/writeback/change';
import type { EntityView } from '@/engine/writeback/entity-view';
import { type AuditDraft, recordAudit } from '@/server/core/audit/record-audit';
import { localChanges } from '@/server/core/catalogs/local-changes';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import type { Approval, Write } from '@/server/platform/db/generated/client';
import { storable } from '@/server/platform/db/storable';
import { LocalLayer } from './local-layer';
import { sourceOf } from './local-target';
import { finishApprovals, type Job } from './send-write';
import { changeOf } from './start-approval';
import { auditDraftOf, NOT_SHOWN, type Outcome, outcomeOfError } from './write-outcome';

/** The embedded database answers nobody else during a transaction. */
const WRITES_PER_TRANSACTION = 100;

type LocalJob = Pick<Job, 'services' | 'signal' | 'holdLease'> & { catalogId: string };

interface Settled {
  approval: Approval;
  write: Write;
  outcome: Outcome;
  wasSent: boolean;
}

/**
 * Makes the pending writes of some approvals to a catalog that has no DataHub. A change and its record are in
 * the same database, so one transaction makes many, reads each back and settles it.
 */
export async function keepLocally(job: LocalJob, approvals: readonly Approval[]): Promise<void> {
  const { db, log } = job.services;
  for (const some of batchesOf(approvals, WRITES_PER_TRANSACTION)) {
    const pending = await db.write.findMany({
      where: { approvalId: { in: some.map(({ id }) => id) }, status: 'pending' },
      orderBy: [{ approvalId: 'asc' }, { id: 'asc' }],
    });
    for (const writes of batchesOf(pending, WRITES_PER_TRANSACTION)) {
      job.signal.throwIfAborted();
      const started = Date.now();
      const settled = await keep(job, some, writes);
      const ms = Date.now() - started;
      for (const { write, outcome } of settled) {
        const [{ id: writeId, approvalId }, { action, error: cause }] = [write, outcome];
        log.info(
          { writeId, approvalId, catalogId: job.catalogId, outcome: action, cause, ms },
          'A write ended',
        );
      }
    }
    await finishApprovals(job, job.catalogId, some);
  }
}

async function keep(job: LocalJob, approvals: readonly Approval[], writes: Write[]): Promise<Settled[]> {
  const { services, catalogId } = job;
  const urns = unique(writes.flatMap((write) => urnsToRead(changeOf(write))));
  const source: { view: EntityView } | { error: unknown } = await sourceOf(services, catalogId, urns).then(
    (view) => ({ view }),
    (error) => ({ error }),
  );
  job.signal.throwIfAborted();
  return services.db.$transaction(async (tx) => {
    await job.holdLease(tx);
    // Again, since an undo may have handed a fact to one of them.
    const current = await tx.write.findMany({
      where: { id: { in: writes.map(({ id }) => id) } },
      orderBy: { id: 'asc' },
    });
    const byApproval = groupBy(current, ({ approvalId }) => approvalId);
    const layer = new LocalLayer(
      'view' in source ? source.view : new Map(),
      await localChanges(tx, catalogId, urns),
    );
    const settled = approvals.flatMap((approval) =>
      (byApproval.get(approval.id) ?? []).map((write): Settled => {
        try {
          if ('error' in source) throw source.error;
          return { approval, write, ...attempt(layer, write) };
        } catch (error) {
          return { approval, write, outcome: outcomeOfError(error, write, services.log), wasSent: false };
        }
      }),
    );
    await layer.save(tx, catalogId);
    await settle(tx, catalogId, settled);
    await audit(tx, catalogId, settled);
    return settled;
  });
}

function attempt(layer: LocalLayer, write: Write): Pick<Settled, 'outcome' | 'wasSent'> {
  const change = changeOf(write);
  const { isOurs } = write;
  const shownIn = (view: EntityView): string[] => stateOf(change.fact, view).neighbours;
  const before = layer.viewFor(change);
  if (isMet(change, before)) {
    const action = isOurs ? 'confirmed' : 'unneeded';
    return { outcome: { action, isOurs, receipt: { readBack: shownIn(before) } }, wasSent: false };
  }
  const obstacle = obstacleTo(change, before);
  if (obstacle) return { outcome: { action: 'failed', isOurs, error: obstacle }, wasSent: false };

  layer.make(change);
  const after = layer.viewFor(change);
  const sent = { isOurs: true, receipt: { before: shownIn(before), readBack: shownIn(after) } };
  const outcome: Outcome = isMet(change, after)
    ? { action: 'confirmed', ...sent }
    : { action: 'failed', error: NOT_SHOWN, ...sent };
  return { outcome, wasSent: true };
}

async function settle(tx: Transaction, catalogId: string, settled: readonly Settled[]): Promise<void> {
  // A fact that is written anew had gone, so those who wrote it before have nothing left to undo.
  // A status that a scan moves on is still its approval's to clear.
  const lastWritten = new Map<string, number>();
  for (const [at, { approval, write, outcome }] of settled.entries())
    if (outcome.action === 'confirmed' && approval.kind !== 'bookkeeping') lastWritten.set(write.key, at);
  await tx.write.updateMany({
    where: {
      key: { in: [...lastWritten.keys()] },
      status: 'confirmed',
      isOurs: true,
      approval: { catalogId },
    },
    data: { isReleased: true },
  });
  const rows = settled.map(({ write, outcome: { action, isOurs, error } }, at) => ({
    id: write.id,
    status: action === 'failed' ? 'failed' : 'confirmed',
    error: error && storable(error),
    isOurs,
    isReleased: write.isReleased || (action === 'confirmed' && at < (lastWritten.get(write.key) ?? 0)),
  }));
  await tx.$executeRaw`
    UPDATE "Write" w SET status = s.status, error = s.error, "isOurs" = s."isOurs", "isReleased" = s."isReleased"
    FROM jsonb_populate_recordset(NULL::"Write", ${JSON.stringify(rows)}::jsonb) s
    WHERE w.id = s.id AND w.id = ANY(${rows.map(({ id }) => id)}::int[])`;
}

async function audit(tx: Transaction, catalogId: string, settled: readonly Settled[]): Promise<void> {
  const draftsOf = ({
    approval,
    write,
    outcome: { action, error, receipt },
    wasSent,
  }: Settled): AuditDraft[] => [
    ...(wasSent
      ? [auditDraftOf(approval, write, { action: 'sent', receipt: { requests: [{ kept: 'locally' }] } })]
      : []),
    auditDraftOf(approval, write, { action, reason: error, receipt }),
  ];
  for (const [name, own] of groupBy(settled, ({ approval }) => approval.actor))
    await recordAudit(tx, catalogId, { name }, own.flatMap(draftsOf));
}
