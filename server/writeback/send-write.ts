import { setTimeout as sleep } from 'node:timers/promises';
import { LineamentError } from '@/engine/base/errors';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { type Change, isMet, kindOf, obstacleTo, stateOf, urnsToRead } from '@/engine/writeback/change';
import type { EntityView } from '@/engine/writeback/entity-view';
import { type AuditDraft, recordAudit } from '@/server/core/audit/record-audit';
import type { Services } from '@/server/core/caller';
import type { Transaction } from '@/server/platform/db/database';
import type { Approval, Write } from '@/server/platform/db/generated/client';
import { storable } from '@/server/platform/db/storable';
import { inTurn } from './entity-locks';
import { changeOf } from './start-approval';
import { auditDraftOf, NOT_SHOWN, type Outcome, outcomeOfError } from './write-outcome';
import type { WriteTarget } from './write-target';

/** How often an edit is made again on top of somebody else's, before it is given up. */
const MAX_REDOS = 6;

export interface Job {
  services: Services;
  /** Rejects when the target cannot be opened, which fails each write with that reason. */
  target: Promise<WriteTarget>;
  approval: Approval;
  /** Stops the job and leaves the rest pending, for whoever writes next. */
  signal: AbortSignal;
  /** Throws if another process has taken the catalog over, so that this one records nothing more. */
  holdLease(tx: Transaction): Promise<void>;
}

/** Makes an approval's pending writes in order. After a crash it picks up where it stopped. */
export async function carryOut(job: Job): Promise<void> {
  const { db, log } = job.services;
  const { id: approvalId, catalogId } = job.approval;
  let outage: string | undefined;
  for (const write of await db.write.findMany({
    where: { approvalId, status: 'pending' },
    orderBy: { id: 'asc' },
  })) {
    job.signal.throwIfAborted();
    const started = Date.now();
    const outcome: Outcome = outage
      ? { action: 'failed', isOurs: write.isOurs, error: outage }
      : await inTurn(changeOf(write).fact.entity, () => attempt(job, write));
    if (outcome.isOutage) outage = outcome.error;
    await db.$transaction((tx) => settle(tx, job, write, outcome));
    const { action, error: cause } = outcome;
    log.info(
      { writeId: write.id, approvalId, catalogId, outcome: action, cause, ms: Date.now() - started },
      'A write ended',
    );
  }

  await finishApprovals(job, catalogId, [job.approval]);
}

/** For approvals that have no pending write left. */
export function finishApprovals(
  job: Pick<Job, 'services' | 'holdLease'>,
  catalogId: string,
  approvals: readonly Approval[],
): Promise<void> {
  return job.services.db.$transaction(async (tx) => {
    await job.holdLease(tx);
    const finishedAt = new Date();
    await tx.$executeRaw`
      UPDATE "Approval" a SET "finishedAt" = ${finishedAt.toISOString()}::timestamptz, status = CASE
        WHEN EXISTS (SELECT 1 FROM "Write" WHERE "approvalId" = a.id AND status = 'failed') THEN 'failed'
        ELSE 'confirmed' END::"WriteStatus"
      WHERE id = ANY(${approvals.map(({ id }) => id)}::int[])`;
    if (approvals.some(({ kind }) => kind === 'approval' || kind === 'undo'))
      await tx.catalog.update({ where: { id: catalogId }, data: { changedAt: finishedAt } });
  });
}

/** Look, send, and look again. What the catalog shows decides, whatever its reply said. */
async function attempt(job: Job, write: Write): Promise<Outcome> {
  const change = changeOf(write);
  const read = async (): Promise<EntityView> => (await job.target).read(urnsToRead(change));
  const shownIn = (view: EntityView): string[] => stateOf(change.fact, view).neighbours;
  let { isOurs } = write;
  try {
    const before = await read();
    if (isMet(change, before))
      return { action: isOurs ? 'confirmed' : 'unneeded', isOurs, receipt: { readBack: shownIn(before) } };

    const obstacle = obstacleTo(change, before);
    if (obstacle) return { action: 'failed', isOurs, error: obstacle };

    isOurs = true;
    const refusal = await send(job, write, before, read);
    // A lost reply may hide a write that has landed, so even a failure is read back, though briefly.
    const after = await readBack(
      job,
      change,
      read,
      refusal ? job.services.writeTimeouts.pollMs * 8 : undefined,
    );
    const receipt = { before: shownIn(before), readBack: shownIn(after) };
    if (isMet(change, after)) return { action: 'confirmed', isOurs, receipt };
    const error = refusal?.message ?? NOT_SHOWN;
    return { action: 'failed', isOurs: refusal ? write.isOurs : true, error, receipt };
  } catch (error) {
    if (job.signal.aborted) throw error;
    return outcomeOfError(error, { ...write, isOurs }, job.services.log);
  }
}

/** Returns why it was not taken, if it was not. */
async function send(
  job: Job,
  write: Write,
  view: EntityView,
  read: () => Promise<EntityView>,
): Promise<LineamentError | null> {
  const change = changeOf(write);
  const { pollMs, definitionMs } = job.services.writeTimeouts;
  const deadline = Date.now() + definitionMs;
  let redos = 0;
  for (let wait = pollMs, current = view; ; wait = Math.min(wait * 2, definitionMs / 10)) {
    try {
      await (await job.target).send(change, current, async (tx, request) => {
        await job.holdLease(tx);
        await tx.write.update({ where: { id: write.id }, data: { isOurs: true } });
        await audit(tx, job, write, { action: 'sent', receipt: { requests: [request] } });
      });
      return null;
    } catch (error) {
      if (!(error instanceof LineamentError) || job.signal.aborted) throw error;
      const mayPass =
        error.code === 'conflict' ? redos++ < MAX_REDOS : await isStaleCache(job, change, error);
      if (!mayPass || Date.now() > deadline) return error;
    }
    await sleep(wait, undefined, { signal: job.signal });
    current = await read();
    // After a lost reply, the conflict is with our own first attempt.
    if (isMet(change, current)) return null;
    const obstacle = obstacleTo(change, current);
    if (obstacle) return new LineamentError('conflict', obstacle);
  }
}

/** For a while after a structured property is defined, DataHub may go on saying that it is not. */
async function isStaleCache(job: Job, { fact }: Change, error: LineamentError): Promise<boolean> {
  const urn = kindOf(fact).definition?.(fact);
  if (!urn || entityTypeOf(urn) !== 'structuredProperty' || !/definition/i.test(error.message)) return false;
  return (await (await job.target).read([urn])).has(urn);
}

async function readBack(
  { services: { writeTimeouts }, signal }: Job,
  change: Change,
  read: () => Promise<EntityView>,
  longestMs = writeTimeouts.readBackMs,
): Promise<EntityView> {
  const deadline = Date.now() + longestMs;
  for (let wait = writeTimeouts.pollMs; ; wait = Math.min(wait * 2, writeTimeouts.readBackMs / 10)) {
    const view = await read();
    if (isMet(change, view) || Date.now() + wait > deadline) return view;
    await sleep(wait, undefined, { signal });
  }
}

async function settle(tx: Transaction, job: Job, write: Write, outcome: Outcome): Promise<void> {
  await job.holdLease(tx);
  const { action, isOurs, receipt } = outcome;
  const error = outcome.error === undefined ? null : storable(outcome.error);
  await tx.write.update({
    where: { id: write.id },
    // An undo may have handed the fact to this write while it waited, so `unneeded` leaves that alone.
    data: {
      status: action === 'failed' ? 'failed' : 'confirmed',
      error,
      ...(action !== 'unneeded' && { isOurs }),
    },
  });
  // A status that a scan moves on is still its approval's to clear.
  if (action === 'confirmed' && job.approval.kind !== 'bookkeeping') {
    // The fact had gone, so those who wrote it before have nothing left to undo.
    await tx.write.updateMany({
      where: {
        key: write.key,
        status: 'confirmed',
        isOurs: true,
        id: { not: write.id },
        approval: { catalogId: job.approval.catalogId },
      },
      data: { isReleased: true },
    });
  }
  await audit(tx, job, write, { action, reason: error, receipt });
}

function audit(
  tx: Transaction,
  { approval }: Job,
  write: Write,
  entry: Pick<AuditDraft, 'action' | 'reason' | 'receipt'>,
): Promise<void> {
  return recordAudit(tx, approval.catalogId, { name: approval.actor }, [
    auditDraftOf(approval, write, entry),
  ]);
}
