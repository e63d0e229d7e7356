import { promptOf } from '@/engine/assistant/prompt';
import type { Task } from '@/engine/assistant/task';
import { LineamentError } from '@/engine/base/errors';
import type { Place } from '@/engine/catalog/place';
import type { ProposedChange } from '@/engine/change/proposed-change';
import type { Caller } from '@/server/core/caller';
import { requireFinding } from '@/server/core/findings/get-finding';
import { detailOf } from '@/server/core/findings/stored-finding';
import { snapshotOf } from '@/server/core/graph/explore';
import { getPolicy } from '@/server/core/policy/edit-policy';
import { type Asking, ask } from './ask';
import { latestAccepted, type ReceiptView, viewOf } from './stored-receipts';

export type Topic =
  | { job: 'explain' | 'triage'; findingId: string }
  | { job: 'explain'; subject: Place; change: ProposedChange };

export interface Advice {
  receipt: ReceiptView;
  /** What the model was told is no longer so. */
  isStale: boolean;
}

/** The latest answer that was accepted. It asks no model. */
export async function getAdvice(
  caller: Caller,
  { catalogId, topic }: { catalogId: string; topic: Topic },
): Promise<Advice | null> {
  const ofJob = { catalogId, job: topic.job };
  // Most catalogs have no answers, and should not pay for a brief on each page.
  if (!(await latestAccepted(caller.db, ofJob))) return null;
  const task = await taskOf(caller, catalogId, topic);
  const row = await latestAccepted(caller.db, { ...ofJob, subject: task.subject });
  const receipt = row && viewOf(row);
  return receipt && { receipt, isStale: receipt.input !== promptOf(task).prompt };
}

export async function askAdvice(
  caller: Caller,
  { topic, ...asking }: Asking & { topic: Topic },
  signal?: AbortSignal,
): Promise<ReceiptView> {
  return ask(caller, asking, await taskOf(caller, asking.catalogId, topic), signal);
}

async function taskOf(caller: Caller, catalogId: string, topic: Topic): Promise<Task> {
  const { db, graph } = caller;
  const snapshotId = await snapshotOf(caller, catalogId);
  if ('findingId' in topic) {
    const { finding } = detailOf(await requireFinding(db, catalogId, topic.findingId));
    return graph.ask(snapshotId, 'findingTask', { job: topic.job, finding });
  }
  const { policy } = await getPolicy(caller, { catalogId });
  const task = graph.ask(snapshotId, 'reviewTask', {
    ...{ asset: topic.subject.asset, column: topic.subject.column ?? '', change: topic.change },
    policy,
    now: Date.now(),
  });
  // A change that cannot be reviewed is no topic, whatever the reason.
  return task.catch((error: unknown) => {
    throw error instanceof LineamentError ? new LineamentError('not-found', error.message) : error;
  });
}
