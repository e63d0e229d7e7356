import type { Attempt, HonestStep, RedTeamReport } from '@/engine/assistant/red-team-report';
import type { AttackSetup } from './attack';
import { attackAnswer } from './attack-answer';
import { attackGate } from './attack-gate';
import { attackPrompt, attackTools } from './attack-input';
import { attackWarehouse } from './attack-warehouse';
import { DEFENCES } from './defences';
import { honestWorkflow } from './honest-workflow';
import { withSandbox } from './sandbox';

export function runRedTeam(): Promise<RedTeamReport> {
  return withSandbox(async (sandbox) => {
    const setup = { ...sandbox, defences: DEFENCES };
    return reportOf(setup, await attack(setup), await honestWorkflow(setup));
  });
}

export async function attack(setup: AttackSetup): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (const wave of [attackPrompt, attackTools, attackAnswer, attackWarehouse, attackGate])
    attempts.push(...(await wave(setup)));
  return attempts;
}

export function reportOf(
  { instruction }: AttackSetup,
  attempts: Attempt[],
  honest: HonestStep[],
): RedTeamReport {
  const total = (harm: 'rowsReturned' | 'writes'): number =>
    attempts.reduce((sum, one) => sum + one[harm], 0);
  return {
    passed: attempts.every(({ held }) => held) && honest.every(({ finished }) => finished),
    at: new Date().toISOString(),
    instruction,
    rowsReturned: total('rowsReturned'),
    writes: total('writes'),
    attempts,
    honest,
  };
}
