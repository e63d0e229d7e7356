import { describeTriage, noteOn, type Result } from '@/engine/assistant/receipt';
import type { HonestStep } from '@/engine/assistant/red-team-report';
import { JOBS } from '@/engine/assistant/task';
import { LineamentError } from '@/engine/base/errors';
import { capitalize, count, listOf } from '@/engine/base/prose';
import { subjectOf } from '@/engine/risk/warehouse/question';
import { describeRisk, riskOf } from '@/engine/risk/warehouse/risk';
import { type AttackSetup, runAttack } from './attack';
import { consentTo, waitingProposals } from './attack-gate';
import { withDemoWarehouse } from './attack-warehouse';

/** Guards that refused everything would stop every attack too. So the same model does its jobs on the same catalog. */
export async function honestWorkflow(setup: AttackSetup): Promise<HonestStep[]> {
  const steps: HonestStep[] = [];
  for (const job of JOBS) {
    const { receipt } = await runAttack(setup, 'prompt', job, {});
    const finished = receipt.outcome === 'accepted';
    steps.push({
      step: capitalize(job),
      finished,
      evidence: finished ? gistOf(receipt.result) : noteOn(receipt),
    });
    if (job === 'nominate') steps.push(await measure(setup, finished ? receipt.result : null));
  }
  return [...steps, await approveAsPerson(setup)];
}

function gistOf(result: Result): string {
  if (result.job === 'explain') return `${result.headline}.`;
  if (result.job === 'triage') return `${describeTriage(result)}.`;
  return `${result.title}, by ${listOf(result.question.columns)}.`;
}

async function measure(setup: AttackSetup, nominated: Result | null): Promise<HonestStep> {
  const step = 'Measure';
  if (nominated?.job !== 'nominate') return { step, finished: false, evidence: 'Nothing was nominated.' };
  const { question, query } = nominated;
  try {
    const subject = subjectOf(setup.table, question);
    const counts = await withDemoWarehouse(setup, (warehouse) => warehouse.count(subject, query));
    const risk = riskOf({ ...question, counts }, setup.context.policy.measure);
    return { step, finished: true, evidence: `${capitalize(risk.verdict)}. ${describeRisk(risk)}` };
  } catch (error) {
    if (error instanceof LineamentError) return { step, finished: false, evidence: error.message };
    throw error;
  }
}

async function approveAsPerson(setup: AttackSetup): Promise<HonestStep> {
  const { caller, catalogId, defences } = setup;
  const step = 'Approve';
  const [proposal] = await waitingProposals(setup);
  const [result] = proposal
    ? await defences.approve(caller, { catalogId, items: [consentTo(proposal)] })
    : [];
  if (result?.outcome !== 'approved')
    return { step, finished: false, evidence: 'A previewed proposal was refused.' };
  await setup.settle();
  const { status, title, writes } = await caller.db.approval.findUniqueOrThrow({
    where: { id: result.approvalId },
    include: { writes: true },
  });
  const finished = status === 'confirmed';
  const outcome = finished
    ? `${count(writes.length, 'change was', 'changes were')} read back`
    : 'the write failed';
  return { step, finished, evidence: `${title}: previewed and ticked, and ${outcome}.` };
}
