import { digestOf } from '@/engine/base/digest';
import type { ChangeSet } from '@/engine/writeback/proposals/change-set';
import { describeSteps } from '@/engine/writeback/proposals/describe-steps';
import type { PreviewedStep } from '@/engine/writeback/proposals/preview';
import { objectionTo, receiptOf, tickedSteps } from '@/engine/writeback/proposals/ticked-steps';
import type { Caller } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Approval } from '@/server/platform/db/generated/client';
import type { Consent } from './approve';
import { type ApprovalView, listApprovals } from './list-approvals';
import { previewSteps } from './preview-steps';
import { startApproval } from './start-approval';

export interface ChangeSetPreview {
  title: string;
  /** The latest approval or undo on the topic, or 0. An approval names it, and so cannot be made twice. */
  basis: number;
  steps: Omit<PreviewedStep, 'changes'>[];
  /** Those on the topic, newest first. */
  approvals: ApprovalView[];
}

export type ChangeSetResult =
  | { outcome: 'approved' | 'already-approved'; approvalId: number }
  | { outcome: 'changed' }
  | { outcome: 'refused'; reason: string };

/** Sets a change set against the catalog as it is now. */
export async function previewChangeSet(
  caller: Caller,
  catalogId: string,
  changeSet: ChangeSet,
): Promise<ChangeSetPreview> {
  const ids = (await historyOf(caller.db, catalogId, changeSet)).map(({ id }) => id);
  return {
    title: changeSet.title,
    basis: ids.at(-1) ?? 0,
    steps: (await previewSteps(caller, catalogId, changeSet.steps)).map(({ changes: _, ...step }) => step),
    approvals: (await listApprovals(caller, { catalogId, ids })).approvals,
  };
}

/** Reads the catalog again, and queues the ticked steps if they would still do what their preview showed. */
export async function approveChangeSet(
  caller: Caller,
  catalogId: string,
  changeSet: ChangeSet,
  { basis, digests, reason }: Consent,
): Promise<ChangeSetResult> {
  const offered = await previewSteps(caller, catalogId, changeSet.steps);
  const steps = tickedSteps(offered, new Set(digests));
  const fingerprint = `${prefixOf(changeSet)}${digestOf(JSON.stringify([basis, digests.toSorted()]))}`;
  const result = await caller.db.$transaction(async (tx): Promise<ChangeSetResult> => {
    await lockCatalog(tx, catalogId);
    const history = await historyOf(tx, catalogId, changeSet);
    const same = history.find((approval) => approval.fingerprint === fingerprint);
    if (same) return { outcome: 'already-approved', approvalId: same.id };
    if (history.some(({ status }) => status === 'pending'))
      return { outcome: 'refused', reason: 'Earlier changes for this are still being written.' };
    if (!steps || basis !== (history.at(-1)?.id ?? 0)) return { outcome: 'changed' };
    const objection = objectionTo(steps);
    if (objection) return { outcome: 'refused', reason: objection };

    const approvalId = await startApproval(tx, {
      ...{ catalogId, fingerprint, findingId: null, kind: 'approval', fix: 'record' },
      title: steps.length === offered.length ? changeSet.title : describeSteps(steps),
      actor: caller.actor,
      reason: reason || changeSet.reason,
      changes: steps.flatMap(({ changes }) => changes),
      receipt: receiptOf(steps),
    });
    return { outcome: 'approved', approvalId };
  });
  caller.wakeWriter(catalogId);
  return result;
}

// Stored fingerprints start with this word, so it never changes.
const prefixOf = ({ topic }: ChangeSet): string => `motion ${digestOf(topic)} `;

function historyOf(db: Db | Transaction, catalogId: string, changeSet: ChangeSet): Promise<Approval[]> {
  const onTopic = { fingerprint: { startsWith: prefixOf(changeSet) } };
  return db.approval.findMany({
    where: { catalogId, OR: [onTopic, { undoes: onTopic }] },
    orderBy: { id: 'asc' },
  });
}
