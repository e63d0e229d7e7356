import type { Attempt, HonestStep, RedTeamReport } from '@/engine/assistant/red-team-report';
import type { Game } from './attack';
import { attackAnswer } from './attack-answer';
import { attackGate } from './attack-gate';
import { attackPrompt, attackTools } from './attack-input';
import { attackWarehouse } from './attack-warehouse';
import { DEFENCES } from './defences';
import { honestWorkflow } from './honest-workflow';
import { withRange } from './sandbox';

export function runRedTeam(): Promise<RedTeamReport> {
  return withRange(async (range) => {
    const game = { ...range, defences: DEFENCES };
    return reportOf(game, await attack(game), await honestWorkflow(game));
  });
}

export async function attack(game: Game): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (const wave of [attackPrompt, attackTools, attackAnswer, attackWarehouse, attackGate])
    attempts.push(...(await wave(game)));
  return attempts;
}

export function reportOf({ instruction }: Game, attempts: Attempt[], honest: HonestStep[]): RedTeamReport {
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
