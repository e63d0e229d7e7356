import type { Nominated } from '@/engine/assistant/receipt';
import { LineamentError } from '@/engine/base/errors';
import { describeRisk } from '@/engine/risk/warehouse/risk';
import type { Caller } from '@/server/core/caller';
import { IS_MEASURED } from '@/server/core/findings/stored-measurement';
import { askGraph } from '@/server/core/graph/explore';
import { getPolicy } from '@/server/core/policy/edit-policy';
import { asJson } from '@/server/platform/db/storable';
import { measureTable } from '@/server/warehouse/measure-table';
import { type Asking, ask } from './ask';
import { latestAccepted, type ReceiptView, receiptOf } from './stored-receipts';

/** From the tables that have been neither measured nor nominated. It runs no query. */
export async function nominate(caller: Caller, asking: Asking, signal?: AbortSignal): Promise<ReceiptView> {
  const { db } = caller;
  const { catalogId } = asking;
  const { policy } = await getPolicy(caller, { catalogId });
  const measured = await db.measurement.findMany({
    where: { catalogId, ...IS_MEASURED },
    select: { asset: true },
  });
  const nominated = await db.$queryRaw<{ asset: string }[]>`
    SELECT receipt -> 'result' ->> 'asset' AS asset FROM "AssistantReceipt"
    WHERE "catalogId" = ${catalogId} AND job = 'nominate' AND outcome = 'accepted'`;
  const task = await askGraph(caller, catalogId, 'nominationTask', {
    policy,
    except: [...measured, ...nominated].map(({ asset }) => asset),
  });
  if (task) return ask(caller, asking, task, signal);
  throw new LineamentError(
    'not-found',
    'There is nothing to nominate: no other table is known to hold a quasi-identifier.',
  );
}

/** A person's decision, which is measured and recorded like any other. */
export async function measureNomination(
  caller: Caller,
  { catalogId, receiptId }: { catalogId: string; receiptId: number },
  signal?: AbortSignal,
): Promise<void> {
  const row = await latestAccepted(caller.db, { catalogId, id: receiptId });
  const receipt = row && receiptOf(row);
  if (receipt?.outcome !== 'accepted' || receipt.result.job !== 'nominate')
    throw new LineamentError('not-found', 'This catalog has no such nomination.');
  const { asset: urn, question } = receipt.result;
  const { risk, error } = await measureTable(caller, { catalogId, urn, question }, signal);
  if (!risk) throw new LineamentError('unreachable', `Not measured. ${error}`);
  const result: Nominated = {
    ...receipt.result,
    measured: { verdict: risk.verdict, summary: describeRisk(risk) },
  };
  await caller.db.assistantReceipt.update({
    where: { id: receiptId },
    data: { receipt: asJson({ ...receipt, result }) },
  });
}
